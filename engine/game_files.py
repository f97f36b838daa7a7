"""The files that a game is made of, beyond Referee's own."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.game import BUILT_IN, GameSpec
from referee.engine.plugin.data import DataFile, declared_in, files_of
from referee.engine.registry import entry_point_of, make_game, plugin_at

MAX_BYTES = 256 * 1024 * 1024

# The distributions whose rules a built-in game plays by.
_RULES_FROM = {f"{BUILT_IN}openspiel": "open_spiel"}


class GameFile(NamedTuple):
    name: str  # From the game's folder, with `/`.
    path: Path
    private: bool


def game_files(spec: GameSpec) -> list[GameFile]:
    """Its modules and its declared data. A built-in game has none."""
    if spec.plugin:
        plugin = plugin_at(spec.plugin)
        return _listed(plugin.main.parent, plugin.code, plugin.data)
    if point := entry_point_of(spec):
        from referee.engine.installed import import_root, installed_files

        data = _declared(spec)
        return _listed(import_root(point), installed_files(point), data)
    return []


def undeclared_files(spec: GameSpec) -> list[GameFile]:
    """Those in its folder that the game has been seen to read. They may be secrets."""
    if not spec.plugin:
        return []
    plugin, known = plugin_at(spec.plugin), {file.path for file in game_files(spec)}
    folder = plugin.main.parent
    read = sorted(path for path in plugin.undeclared.keys() - known if folder in path.parents)
    return [GameFile(path.relative_to(folder).as_posix(), path, True) for path in read]


def has_private_data(spec: GameSpec) -> bool:
    return any(data.private for data in _declared(spec))


def private_places(spec: GameSpec) -> dict[str, bool]:
    """The names that are declared private, each with whether it is a folder."""
    if not (paths := [data.path for data in _declared(spec) if data.private]):
        return {}
    if point := entry_point_of(spec):
        from referee.engine.installed import import_root

        folder = import_root(point)
    else:
        folder = Path(spec.plugin or "").parent
    return {path.relative_to(folder).as_posix(): path.is_dir() for path in paths}


def refuse_students_cases(spec: GameSpec) -> None:
    """A student's own case or admin could ask for any position, and be shown all of it."""
    if has_private_data(spec):
        raise InputError(
            "this game has private data, which students' own cases and admins could ask for; "
            "to measure those, give them a version of the game that has none"
        )


def rules_library(spec: GameSpec) -> str | None:
    """`NAME==VERSION` of the library that a built-in game takes its rules from, if there is one."""
    if name := _RULES_FROM.get(spec.name.partition("/")[0]):
        from importlib.metadata import version

        return f"{name}=={version(name)}"
    return None


def game_digest(spec: GameSpec) -> str | None:
    """Changes whenever the game's code or data does, wherever they lie.

    It is None for a game that is wholly ours, and a file's own SHA-256 for a game of one file.
    Stored results are found by it, so neither may change.
    """
    return _digest(spec, make_game(spec))


def is_one_file(spec: GameSpec) -> bool:
    return bool(spec.plugin) and len(game_files(spec)) == 1


@lru_cache(maxsize=64)
def _digest(spec: GameSpec, loaded: object) -> str | None:
    """Kept for as long as the `loaded` game is in use, as data may be large."""
    hashes = {file.name: _sha256(file.path) for file in game_files(spec)}
    if spec.plugin:
        main = hashes.pop(Path(spec.plugin).name)  # The main file may have any name.
        return _combined(main, hashes) if hashes else main
    if point := entry_point_of(spec):
        return _combined(point.value, point.dist and point.dist.version, hashes)
    return (library := rules_library(spec)) and _combined(library)


def _declared(spec: GameSpec) -> Sequence[DataFile]:
    if spec.plugin:
        return plugin_at(spec.plugin).data
    if point := entry_point_of(spec):
        from referee.engine.installed import top_package

        make_game(spec)
        return declared_in(top_package(point))
    return ()


def _listed(folder: Path, code: Iterable[Path], data: Sequence[DataFile]) -> list[GameFile]:
    paths = sorted({*code, *(path for each in data for path in files_of(each))})
    if sum(path.stat().st_size for path in paths) > MAX_BYTES and data:
        raise InputError(f"a game's files may come to {MAX_BYTES >> 20} MiB in all", str(folder))
    private = [each.path.resolve() for each in data if each.private]
    return [
        GameFile(
            path.relative_to(folder).as_posix(),
            path,
            any(map(path.resolve().is_relative_to, private)),
        )
        for path in paths
    ]


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _combined(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
