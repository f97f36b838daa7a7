"""Finds a game by name or by path. Python is loaded only from what the operator names.

Version 1.0 had three games, and an operator's own may have the name of any that came later. So a
later one is `builtin:NAME` in a `GameSpec`, and in logs and cases. There, a bare `othello` is never
ours. Typed by the operator, it is ours unless a game of that name is installed.
"""

import importlib
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from referee.engine.files.errors import InputError, RefereeError, excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.game import BUILT_IN, Game, GameSpec
from referee.engine.games import GAMES, game_of_rule_file
from referee.engine.options import option_key, option_text

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from referee.engine.plugin.loading import Plugin

MAIN = "game.py"

_ALWAYS_OURS = ("squadron", "hexwar", "chess")  # Never add to these.


class UnknownGame(InputError):
    def in_a_file(self) -> str:
        """The message for a case or a log, which cannot load a game's Python by itself."""
        return self.message.replace("; choose", "; give its Python with --game FILE.py, or choose")


def find_game(name: str, options: Mapping[str, object] | None = None, base: Path = Path()) -> Game:
    """The game that the operator named. Files that it or its options name are read from `base`."""
    given = {option_key(str(key)): option_text(value) for key, value in (options or {}).items()}
    rules = plugin = None
    suffix = Path(name).suffix.lower()
    if suffix == ".py" or _is_folder_of_game(name, base):
        plugin = str(main_file(base / name).resolve())
        name = _plugin_name(plugin)
    elif suffix in (".yml", ".yaml"):
        rules = read_source(base / name)
        name = game_of_rule_file(rules.text)
    else:
        name = _typed_key(name)
    game_class = _game_class(name, plugin)
    if game_class.file_option in given:
        rules = read_source(base / given.pop(game_class.file_option))
    if rules:
        rules = game_class.inline_files(rules)
    return make_game(GameSpec(name, tuple(sorted(given.items())), rules, plugin))


def game_key(written: str, named: str | None = None) -> str:
    """The name in a spec for the one in a case. `named` is as `named_game` gives it.

    A built-in game's name may be in any letter case.
    """
    name = written.strip()
    bare = name.lower().removeprefix(BUILT_IN)
    if _family(bare) in _ALWAYS_OURS:
        return bare
    if name.lower().startswith(BUILT_IN) or _family(named or "") == BUILT_IN + _family(bare):
        return BUILT_IN + bare
    return name


def named_game(spec: GameSpec) -> str | None:
    """What the operator named, where a case needs that: a Python file, or `builtin:NAME`."""
    return spec.plugin or (spec.name if spec.name.startswith(BUILT_IN) else None)


@lru_cache(maxsize=64)
def make_game(spec: GameSpec) -> Game:
    """The game that `spec` describes. It opens no file but those of `spec.plugin`."""
    game_class = _game_class(spec.name, spec.plugin)
    if game_class.file_option in dict(spec.options):
        raise InputError(f"option '{game_class.file_option}' cannot name a file here; use <RULES>")
    return plugin_at(spec.plugin).make(spec) if spec.plugin else game_class(spec)


def game_for_bot(spec: GameSpec) -> Game | None:
    """Call it only in a bot's own process, which can read no private data from then on.

    None if the game cannot be made without that data.
    """
    if not (spec.plugin or entry_point_of(spec)):
        return make_game(spec)
    from referee.engine.plugin.private import Withheld, become_bot

    become_bot()
    try:
        return make_game(spec)
    except Withheld:
        return None
    except RefereeError as error:
        if isinstance(error.__cause__, Withheld):
            return None
        raise


def plugin_for(name: str, named: str | None) -> str | None:
    """The operator's Python file, if it holds the game that a case or a log names."""
    is_file = named and not named.startswith(BUILT_IN)
    return named if named and is_file and _plugin_name(named) == name else None


def load_plugin(path: Path) -> str:
    """Loads the operator's Python file now, so that no case or log is blamed for its faults.

    The name of a built-in game is given back as `named_game` would give it.
    """
    if not main_file(path).is_file() and (name := _typed_key(path.as_posix())).startswith(BUILT_IN):
        _game_class(name, None)
        return name
    return str(plugin_at(str(main_file(path).resolve())).main)


def main_file(path: Path) -> Path:
    """Of a game in Python that was named by its file, or by a folder that has a `game.py`."""
    return path / MAIN if os.path.isfile(path / MAIN) else path


@lru_cache(maxsize=64)
def plugin_at(path: str) -> "Plugin":
    from referee.engine.plugin.loading import Plugin

    return Plugin(Path(path))


def entry_point_of(spec: GameSpec) -> "EntryPoint | None":
    """Of an installed game."""
    family = _family(spec.name)
    if spec.plugin or family in _ALWAYS_OURS or family.startswith(BUILT_IN):
        return None
    return _installed().get(family)


def list_games() -> dict[str, str]:
    """A summary of every installed game and variant, by the name to type for it."""
    installed = [name for name in _installed() if name not in _ALWAYS_OURS]
    games: dict[str, str] = {}
    for name in [*(BUILT_IN * (name in installed) + name for name in GAMES), *installed]:
        games |= _with_variants(name, _game_class(_typed_key(name), None))
    return games


def list_family(typed: str) -> tuple[dict[str, str], dict[str, str]]:
    """The summaries of one game and its variants, and the reasons why any cannot be played."""
    family = _family(_typed_key(typed))
    if family != f"{BUILT_IN}openspiel":
        return _with_variants(family.removeprefix(BUILT_IN), _game_class(family, None)), {}
    from referee.engine.games.openspiel.catalogue import catalogue

    entries = catalogue()
    summaries = {entry.name: entry.summary for entry in entries if not entry.refused}
    return summaries, {entry.name: entry.refused for entry in entries if entry.refused}


def _with_variants(name: str, game_class: type[Game]) -> dict[str, str]:
    variants = {f"{name}/{variant}": text for variant, text in game_class.variants().items()}
    return {name: game_class.summary} | variants


def _family(name: str) -> str:
    return name.partition("/")[0]


def _typed_key(typed: str) -> str:
    name = game_key(typed)
    family = _family(name)
    if family.lower() not in GAMES or family in _ALWAYS_OURS or family in _installed():
        return name
    # An installed `othello` is not passed over for a capital letter.
    own = next((each for each in _installed() if each.lower() == family.lower()), None)
    return own + name.removeprefix(family) if own else BUILT_IN + name.lower()


def _is_folder_of_game(name: str, base: Path) -> bool:
    """A game's name comes first, so that no folder can put its code in that game's place."""
    family = _family(name.strip())
    if not os.path.isfile(base / name / MAIN) or family.lower().removeprefix(BUILT_IN) in GAMES:
        return False
    return family not in _installed()


def _plugin_name(path: str) -> str:
    return plugin_at(path).game_class.name or Path(path).stem


@lru_cache(maxsize=1)
def _installed() -> dict[str, "EntryPoint"]:
    from referee.engine.installed import installed_games

    return installed_games()


def _game_class(name: str, plugin: str | None) -> type[Game]:
    if plugin:
        return plugin_at(plugin).game_class
    family = _family(name)
    if family in _ALWAYS_OURS or family.startswith(BUILT_IN):
        target = GAMES.get(family.removeprefix(BUILT_IN))
    else:
        target = _installed()[family].value if family in _installed() else None
    if target:
        module, _, attribute = target.partition(":")
        try:
            game_class: type[Game] = getattr(importlib.import_module(module), attribute)
        except Exception as error:
            raise RefereeError(f"the game '{family}' does not load: {error!r}") from error
        if name == family or game_class.has_variants:
            return game_class
    elif family.lower() in GAMES:
        raise UnknownGame(
            f"'{excerpt(name)}' here means a game of your own, so give its Python with --game "
            f"FILE.py, or install it. The built-in one is written '{BUILT_IN}{excerpt(name)}'"
        )
    name = name.removeprefix(BUILT_IN)
    raise UnknownGame(f"unknown game '{excerpt(name)}'; {suggest(name, list_games())}")
