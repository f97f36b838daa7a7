"""A submission's source with names, comments and spacing taken out, as copydetect reduces it."""

import re
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.engine.files.text import decoded_text
from referee.proxy.intake.building.notebooks import notebooks_as_modules
from referee.proxy.intake.errors import Refusal
from referee.proxy.intake.names import suffix_of

RUN = 25  # Reduced characters in the shortest match: copydetect's default, and a line or two.
NO_RUN = 0  # In place of a hash, where the file ends too soon.

# By suffix, Pygments's lexer.
_LEXERS = {
    suffix: lexer
    for lexer, suffixes in {
        "python": ".py .ipynb",
        "java": ".java",
        "javascript": ".js .mjs .cjs",
        "typescript": ".ts",
        "go": ".go",
        "cpp": ".c .h .cc .cpp .cxx .hh .hpp",
        "rust": ".rs",
        "ruby": ".rb",
        "racket": ".rkt .scm",
        "bash": ".sh",
        "kotlin": ".kt",
        "scala": ".scala",
        "csharp": ".cs",
        "haskell": ".hs",
        "ocaml": ".ml",
        "lua": ".lua",
    }.items()
    for suffix in suffixes.split()
}
# Copydetect keeps the names that these find, so a renamed copy would pass.
_NAMES_KEPT = ("javascript", "typescript", "go")
# Honest students import the same things, and copydetect keeps the names of modules.
_IMPORT = re.compile(r"^(?:from [\w.]+ )?(?:import|using|package) [\w .,*]+;?$", re.MULTILINE)
_LIBRARIES = {"node_modules", "site-packages", "vendor"}
_FILE_BYTES = 200 * 1024
_SUBMISSION_BYTES = 1024 * 1024
_FILE_SECONDS = 5


class SourceFile(NamedTuple):
    path: str
    lines: Sequence[str]
    hashes: NDArray[np.int64]  # For each reduced character, of the run that starts there.
    line_of: NDArray[np.intp]  # For each reduced character, a place in `lines`.


class Code(NamedTuple):
    files: Sequence[SourceFile]
    skipped: Sequence[str] = ()  # Source files that are too large, or too slow to read.

    def hashes(self) -> NDArray[np.int64]:
        return np.concatenate([np.zeros(0, np.int64), *(file.hashes for file in self.files)])

    def suffix(self) -> str:
        """That of its longest file, which tells its language."""
        return suffix_of(max(self.files, key=lambda f: len(f.hashes)).path) if self.files else ""


def source_files(folder: Path) -> dict[str, Path]:
    inside = ((path.relative_to(folder), path) for path in sorted(folder.rglob("*")))
    return {
        own.as_posix(): path
        for own, path in inside
        if suffix_of(path.name) in _LEXERS and _LIBRARIES.isdisjoint(own.parts) and path.is_file()
    }


def read_code(paths: Mapping[str, Path]) -> Code:
    """The smallest files come first, so that one huge table hides nothing else."""
    files, skipped, room = [], [], _SUBMISSION_BYTES
    for size, name in sorted((path.stat().st_size, name) for name, path in paths.items()):
        room -= size
        try:
            if size > _FILE_BYTES or room < 0:
                raise _TooMuch
            with _cpu_limit(_FILE_SECONDS):
                files.append(_reduced(name, _text(name, paths[name].read_bytes())))
        except _TooMuch:
            skipped.append(name)
            room -= _FILE_BYTES if size <= _FILE_BYTES else 0  # Few slow files can be tried.
    return Code(sorted(files, key=lambda file: file.path), sorted(skipped))


def _text(path: str, data: bytes) -> str:
    """Of a notebook, only its code."""
    if suffix_of(path) == ".ipynb":
        try:
            data = b"".join(notebooks_as_modules({path: data}).values())
        except Refusal:
            return ""
    return decoded_text(data)


def _reduced(path: str, text: str) -> SourceFile:
    from copydetect.utils import filter_code, hashed_kgrams  # It imports all of Matplotlib.

    lines, text = text.split("\n"), _IMPORT.sub("", text)
    body = text.lstrip("\n")  # The lexer would drop these lines, and shift every offset.
    if (lexer := _LEXERS[suffix_of(path)]) in _NAMES_KEPT:
        body = _without_names(body, lexer)
    reduced, offsets = filter_code(body, path, lexer)
    hashes = np.full(len(reduced), NO_RUN, np.int64)
    runs = hashed_kgrams(reduced, RUN)
    hashes[: len(runs)] = runs
    # Each row is a place in `reduced`, and how much was removed before it. A class's row has
    # too small a figure.
    places, removed = offsets[1:, 0], np.maximum.accumulate(offsets[:, 1])
    at = np.arange(len(reduced))
    at += removed[np.minimum(np.searchsorted(places, at) + 1, len(places))] + len(text) - len(body)
    ends = np.cumsum([len(line) + 1 for line in text.split("\n")])
    line_of = np.minimum(np.searchsorted(ends, at + 1, "right"), len(lines) - 1)
    return SourceFile(path, lines, hashes, line_of)


def _without_names(text: str, lexer: str) -> str:
    """Everything stays in its place."""
    from pygments.lexers import get_lexer_by_name
    from pygments.token import Name

    chars = list(text)
    for at, kind, word in get_lexer_by_name(lexer).get_tokens_unprocessed(text):
        if kind is Name.Other:
            chars[at : at + len(word)] = "V".ljust(len(word))
    return "".join(chars)


class _TooMuch(Exception):
    pass


@contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    """Some text takes a lexer's patterns hours, and only a signal can stop a pattern."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return

    def stop(*_: object) -> None:
        raise _TooMuch

    before = signal.signal(signal.SIGVTALRM, stop)
    # It repeats, since an exception that lands in a finaliser is swallowed.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 10)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
