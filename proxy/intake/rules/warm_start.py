"""Says which warm process a function bot may be a fork of.

A warm process runs outside the sandbox. So a student's files only choose among `KNOWN_LIBRARIES`
and those of warm_libraries.py, and nothing else of theirs is in its command or its environment.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from referee.engine.game import BUILT_IN
from referee.engine.games import GAMES
from referee.engine.lookahead.shared import SharedGame
from referee.proxy import IMPORT_ROOT
from referee.proxy.bot import Command, WarmStart
from referee.proxy.intake.rules.warm_libraries import fit_libraries
from referee.proxy.intake.toolchains.executables import is_python
from referee.proxy.players.function.terms import KNOWN_LIBRARIES, VET, WARM, Entry

_OPENSPIEL = "openspiel"
_LIBRARY_NAME = re.compile(r"\w{1,40}", re.ASCII)  # With the most files, they fit in one message.
_PLAIN_FLAGS = re.compile(r"-[bBEIOPqsSu]+")
# An import that always runs. Long strings and comments are matched only to pass over them.
_IMPORT = re.compile(
    r'""".*?"""|'
    r"'''.*?'''|#[^\n]*|^(?:try:\s+)?(?:from +([\w.]+) +)?import\b[ (]*([\w., ]*)",
    re.DOTALL | re.MULTILINE,
)
_SETS_VARIABLES = re.compile(r"putenv|environ(\[[^\]\n]{0,100}\] *=[^=]|\.(setdefault|update))")
_MOST_FILES, _MOST_READ, _LARGEST_FILE = 1000, 50, 1 << 20
_DEEPEST, _MOST_NAMES = 4, 1000


class _Imports(NamedTuple):
    own: frozenset[str]  # The names of the bot's modules and packages, in any of its folders.
    others: frozenset[str]  # Dotted names, of which some may be no modules.


def warm_start(command: Command, shared: SharedGame, game_file: str | None) -> WarmStart | None:
    """`command` starts the driver. `game_file` holds `shared`, unless a deal shaped it."""
    *start, entry = command.argv
    if not command.folder or not _is_the_operators(start, command):
        return None
    if not (imports := _imports_of(command.folder, Entry.read(entry).file)):
        return None
    game = Path(shared.spec.plugin) if shared.spec and shared.spec.plugin else None
    of_game = game and _imports_of(game.parent, game.name)
    imported = imports.others.union(of_game.others if of_game else ())
    readable = tuple(path for path in command.readable if not path.is_relative_to(command.folder))
    driver = Command(tuple(start), None, readable, command.env)
    extras = sorted(fit_libraries(driver, imported, imports.own, command.folder))
    libraries = sorted(imported.intersection(KNOWN_LIBRARIES))
    modules = f"referee.proxy.lookahead.{shared.dialect}", *_rules_modules(shared), *libraries
    # Other games may read files as they load, so that is left for the sandbox.
    game_file = game_file if _family(shared) in GAMES.keys() - {_OPENSPIEL} else None
    words = WARM, IMPORT_ROOT, shared.libraries or "", game_file or "", *modules, VET
    own = frozenset(name for name in imports.own if _LIBRARY_NAME.fullmatch(name))
    return WarmStart((*start, *words), own, extras=tuple(extras))


def _is_the_operators(start: list[str], command: Command) -> bool:
    """Whether it is a plain Python that is started, with nothing of the bot's or of one match."""
    python, *flags, _ = start
    env = dict(command.env)
    paths = env["PYTHONPATH"].split(os.pathsep) if "PYTHONPATH" in env else []
    marks = str(command.folder), os.path.realpath(command.folder or ""), "{"
    return (
        is_python(python)
        and all(map(_PLAIN_FLAGS.fullmatch, flags))
        and all(map(os.path.isabs, (python, *paths)))
        and not any(mark in text for text in (python, *env.values()) for mark in marks)
    )


def _family(shared: SharedGame) -> str | None:
    """Of a built-in game."""
    if not shared.spec or shared.spec.plugin:
        return None
    return shared.spec.name.removeprefix(BUILT_IN).partition("/")[0]


def _rules_modules(shared: SharedGame) -> list[str]:
    if family := _family(shared):
        return [GAMES[family].partition(":")[0], *(["pyspiel"] if family == _OPENSPIEL else [])]
    return ["referee.engine.plugin.loading", "bs4.dammit"] if shared.spec else []


@lru_cache(maxsize=4096)
def _imports_of(folder: Path, entry: str) -> _Imports | None:
    """What its entry file is sure to import, itself or through others. None if it is too large."""
    modules = list(islice(_modules_in(folder), _MOST_FILES + 1))
    if len(modules) > _MOST_FILES:
        return None
    own = frozenset(name for name, _ in modules)
    files, followed, imported = [folder / entry], set[str](), set[str]()
    for file in islice(files, _MOST_READ):  # It grows meanwhile.
        text = _text_of(file)
        if _SETS_VARIABLES.search(text):  # A library may read them as it loads.
            return _Imports(own, frozenset())
        dotted = [name.split(".") for name in _imported_by(text)]
        new = {part for parts in dotted for part in parts} - followed
        files += [path for name, path in modules if name in new]
        followed |= new
        others = (parts for parts in dotted if parts[0] not in own)
        imported |= {".".join(parts[:n]) for parts in others for n in range(1, _DEEPEST + 1)}
    return _Imports(own, frozenset(islice(sorted(imported), _MOST_NAMES)))


def _modules_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for parent, _, names in os.walk(folder):
        for name in names:
            if name.endswith((".py", ".so")):
                stem = os.path.basename(parent) if name == "__init__.py" else name.partition(".")[0]
                yield stem, Path(parent, name)


def _text_of(file: Path) -> str:
    with suppress(OSError):
        if file.suffix == ".py" and file.is_file() and not file.is_symlink():
            with file.open(encoding="utf-8-sig", errors="replace") as opened:
                return opened.read(_LARGEST_FILE)
    return ""


def _imported_by(text: str) -> Iterator[str]:
    for source, listed in _IMPORT.findall(text):
        names = [clause.split()[0] for clause in listed.split(",") if clause.strip()]
        yield from [source, *(f"{source}.{name}" for name in names)] if source else names
