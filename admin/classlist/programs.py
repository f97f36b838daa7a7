"""Tells source code from the other files that students hand in."""

import posixpath
from functools import cache

from referee.proxy.intake.names import stem_of, suffix_of
from referee.proxy.intake.toolchains.languages import built_in_languages

_OTHER_SUFFIXES = (
    ".h .hh .hpp .ts .sh .bash .kt .scala .cs .hs .ml .scm .lua .pl .swift .zig .jl .ipynb"
)
_SCRIPTS = ("run", "build", "tester", "makefile", "gnumakefile", "bot.yml", "bot.yaml")
_ENTRY_POINTS = ("bot", "main", "run", "player", "agent", "tester", "makefile")


@cache
def _suffixes() -> set[str]:
    known = (suffix for language in built_in_languages().values() for suffix in language.suffixes)
    return {*known, *_OTHER_SUFFIXES.split()}


def is_program(path: str) -> bool:
    """Source, or a file that says how to build or run it."""
    return suffix_of(path) in _suffixes() or posixpath.basename(path).lower() in _SCRIPTS


def is_entry_point(path: str) -> bool:
    """By its name alone."""
    return stem_of(path).lower() in _ENTRY_POINTS
