"""Finds a game by name or by path. Python is loaded only from what the operator names."""

import importlib
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from referee.engine.files.errors import PLUGIN_MODULE, InputError, RefereeError, excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.game import Game, GameSpec
from referee.engine.games import GAMES, game_of_rule_file
from referee.engine.options import option_key, option_text

ENTRY_POINT_GROUP = "referee.games"
MAX_PLUGIN_BYTES = 4 * 1024 * 1024


class UnknownGame(InputError):
    def in_a_file(self) -> str:
        """The message for a case or a log, which cannot load a game's Python by itself."""
        return self.message.replace("; choose", "; give its Python with --game FILE.py, or choose")


def find_game(name: str, options: Mapping[str, object] | None = None, base: Path = Path()) -> Game:
    """The game that the operator named. Files that it or its options name are read from `base`."""
    given = {option_key(str(key)): option_text(value) for key, value in (options or {}).items()}
    rules = plugin = None
    suffix = Path(name).suffix.lower()
    if suffix == ".py":
        plugin = str((base / name).resolve())
        name = _plugin_name(plugin)
    elif suffix in (".yml", ".yaml"):
        rules = read_source(base / name)
        name = game_of_rule_file(rules.text)
    else:
        name = game_key(name)
    game_class = _game_class(name, plugin)
    if game_class.file_option in given:
        rules = read_source(base / given.pop(game_class.file_option))
    if rules:
        rules = game_class.inline_files(rules)
    return make_game(GameSpec(name, tuple(sorted(given.items())), rules, plugin))


def game_key(typed: str) -> str:
    """A built-in game's name may be typed in any letter case."""
    name = typed.strip()
    return name.lower() if name.partition("/")[0].lower() in GAMES else name


@lru_cache(maxsize=64)
def make_game(spec: GameSpec) -> Game:
    """The game that `spec` describes. It opens no file but `spec.plugin`."""
    game_class = _game_class(spec.name, spec.plugin)
    if game_class.file_option in dict(spec.options):
        raise InputError(f"option '{game_class.file_option}' cannot name a file here; use <RULES>")
    return game_class(spec)


def plugin_for(name: str, plugin: str | None) -> str | None:
    """The operator's Python file, if it holds the game that a case or a log names."""
    return plugin if plugin and _plugin_name(plugin) == name else None


def load_plugin(path: Path) -> str:
    """Loads the operator's Python file now, so that no case or log is blamed for its faults."""
    plugin = str(path.resolve())
    _plugin_class(plugin)
    return plugin


def list_games() -> dict[str, str]:
    """A summary of every installed game and variant, by name."""
    games = {}
    for name in _installed():
        game_class = _game_class(name, None)
        games[name] = game_class.summary
        games |= {f"{name}/{variant}": text for variant, text in game_class.variants().items()}
    return games


def _plugin_name(path: str) -> str:
    return _plugin_class(path).name or Path(path).stem


def _installed() -> dict[str, str]:
    from importlib.metadata import entry_points

    found = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
    return GAMES | found | GAMES  # Built-in games come first and cannot be replaced.


def _game_class(name: str, plugin: str | None) -> type[Game]:
    if plugin:
        return _plugin_class(plugin)
    family, slash, _ = name.partition("/")
    if target := GAMES.get(family) or _installed().get(family):
        module, _, attribute = target.partition(":")
        try:
            game_class: type[Game] = getattr(importlib.import_module(module), attribute)
        except Exception as error:
            raise RefereeError(f"the game '{family}' does not load: {error!r}") from error
        if not slash or game_class.has_variants:
            return game_class
    raise UnknownGame(f"unknown game '{excerpt(name)}'; {suggest(name, list_games())}")


@lru_cache(maxsize=64)
def _plugin_class(path: str) -> type[Game]:
    source = read_source(Path(path), MAX_PLUGIN_BYTES)
    name = f"{PLUGIN_MODULE}{len(sys.modules)}"
    module = sys.modules[name] = type(sys)(name)
    module.__file__ = path
    try:
        exec(compile(source.text, path, "exec"), vars(module))
    except SyntaxError as error:
        raise source.error(error.msg, error.lineno) from None
    except Exception as error:
        raise RefereeError(f"the game in {path} does not load: {error!r}") from error
    games = [
        value
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Game) and value.__module__ == name
    ]
    if not games:
        raise source.error("no game here; define a subclass of referee.BoardGame")
    return games[-1]
