"""The match's game as a bot is given it, and `load_game`."""

import json
import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.game import BUILT_IN, Game, GameSpec
from referee.engine.options import option_key, option_text
from referee.engine.plugin.private import Withheld, become_bot
from referee.engine.registry import find_game, make_game
from referee.engine.view_only import LookaheadError

GAME_VARIABLE = "REFEREE_GAME_FILE"  # Names the JSON of a `SharedGame`.
NOT_SHARED = "the environment has `share-rules: false`"
_OWN_PYTHON = ". A course with its own Python needs the game's packages in `requirements`"


class RulesFailure(LookaheadError):
    """Rules that a bot should have do not load in its process. That is never the bot's fault."""


class SharedGame(NamedTuple):
    """It holds nothing of a deal, but for rules that the deal drew and START would send."""

    dialect: str
    spec: GameSpec | None  # None if the rules are not shared.
    obstacle: str = ""  # Why the state of a match cannot be rebuilt, if that is known already.
    squadron: Any = None  # Its aircraft and options, which its messages do not give.
    libraries: str | None = None  # A folder with the packages that loading the game needs.
    stands_in: bool = False  # For any game, while it is only seen whether the program registers.

    def text(self) -> str:
        return json.dumps(self)

    def game(self, options: dict[str, str] | None = None) -> Game:
        """With `options` in place of the match's. Raises `LookaheadError`."""
        if self.spec is None:
            raise LookaheadError.because(self.obstacle)
        if self.libraries and self.libraries not in sys.path:
            sys.path.append(self.libraries)  # Last, so that the course's own versions come first.
        become_bot()
        spec = self.spec._replace(options=tuple(sorted(options.items()))) if options else self.spec
        try:
            return make_game(spec)
        except Exception as error:
            if isinstance(error, Withheld) or isinstance(error.__cause__, Withheld):
                raise LookaheadError.because("the game needs its private data to load") from None
            if options and isinstance(error, InputError):
                raise
            lacking = isinstance(first := error.__cause__ or error, ImportError)
            cause = str(first) + (_OWN_PYTHON if lacking else "")
            if spec.plugin:  # The copy's folder means nothing to anyone.
                cause = cause.replace(os.path.dirname(spec.plugin) + os.sep, "")
            raise RulesFailure.because(f"the rules do not load for bots: {cause}") from error

    def is_called(self, name: str) -> bool:
        """Whether this names the operator's own game or rule file, whose path no bot knows."""
        if self.spec is None or os.path.exists(name):
            return False
        own, _, rules, plugin = self.spec
        names = [own, Path(plugin).name, Path(plugin).stem] if plugin else []
        return name in names or Path(name).name in [*names, rules and rules.name]


@cache
def read_shared(path: str) -> SharedGame:
    shared = SharedGame(*json.loads(Path(path).read_bytes()))
    if shared.spec is None:
        return shared
    written: Any = shared.spec
    name, options, rules, plugin = written
    spec = GameSpec(name, tuple(map(tuple, options)), Source(*rules) if rules else None, plugin)
    return shared._replace(spec=spec)


def shared_game() -> SharedGame | None:
    """None outside a bot's process."""
    path = os.environ.get(GAME_VARIABLE)
    return read_shared(path) if path else None


def rules_failure() -> str | None:
    """Why the rules that this bot should have do not load, if they do not."""
    try:
        if shared := shared_game():
            shared.game()
    except LookaheadError as error:
        return error.reason if isinstance(error, RulesFailure) else None
    return None


def load_game(game: str | os.PathLike[str] | None = None, /, **options: object) -> Any:
    """The game that `referee play GAME -o KEY=VALUE` would play. `start(seats, seed)` begins it.

    In a bot, `load_game()` is the game of its match, with that match's options.
    """
    shared, name = shared_game(), None if game is None else os.fspath(game)
    if shared and (name is None or shared.is_called(name)):
        given = {option_key(key): option_text(value) for key, value in options.items()}
        kept = shared.spec.options if shared.spec else ()
        return shared.game({**dict(kept), **given} if given and not shared.stands_in else None)
    if name is None:
        raise InputError("outside a match, name the game, as in load_game('chess')")
    if not find_spec("referee.engine.games.chess"):
        raise LookaheadError.because(NOT_SHARED)
    if shared and shared.spec and shared.spec.name.startswith(BUILT_IN):
        shared.game()  # Puts its libraries within reach.
    try:
        return find_game(name, options)
    except InputError:
        if shared and shared.stands_in:
            return shared.game()
        raise
