"""Everything about a match but its players and its deal."""

import hashlib
import json
from pathlib import PurePath
from typing import Any, NamedTuple

from referee.engine.board import BoardGame
from referee.engine.files import units
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.game import BUILT_IN, Game, GameSpec
from referee.engine.game_files import game_digest, is_one_file
from referee.engine.registry import make_game, plugin_at
from referee.engine.steps import start_state
from referee.proxy.bot import Limits, Tier


class Default:
    """As the user would write them."""

    time, startup, memory, sandbox = "5s", "10s", "512M", "auto"
    scratch = "64M"


class MatchSettings(NamedTuple):
    game: GameSpec
    time: TimeControl
    startup: float
    limits: Limits
    position: str | None
    triggers: Source | None
    sandbox: Tier
    reuse: bool | None = None  # None is for installed engines alone.

    def fingerprint(self, environment: str) -> str:
        """Equal for settings that give the same results, wherever their files lie.

        Stored trials are found by it, so a new setting may count only where it is not the default.
        """
        spec, triggers = self.game, self.triggers and self.triggers.text
        game = spec.name, spec.options, spec.rules and spec.rules.text, game_digest(spec)
        limits = str(self.time), self.startup, self.limits, self.sandbox
        allowed = ["reuse"] if self.reuse else []
        return digest(game, limits, self.position, triggers, environment, *allowed)

    def description(self) -> dict[str, Any]:
        """The settings as a contest stores them, to name what has changed when it is resumed."""
        spec = self.game
        code = spec.plugin and plugin_at(spec.plugin).source.text
        # This tells it from an installed game of its name, which a contest may have begun with.
        ours = "built-in" if spec.name.startswith(BUILT_IN) else None
        files = None if is_one_file(spec) else game_digest(spec)
        return {
            "game": spec.name.removeprefix(BUILT_IN),
            "options": dict(make_game(spec).settings),
            "rules": short_digest(spec.rules and spec.rules.text) or ours,
            "code": short_digest(code),
            **({"game-files": short_digest(files)} if files else {}),
            "time": str(self.time),
            "startup": units.format_duration(self.startup),
            "memory": units.format_size(self.limits.memory),
            "scratch": units.format_size(self.limits.scratch),
            "position": self.position,
            "triggers": short_digest(self.triggers and self.triggers.text),
        }


def match_settings(
    game: Game,
    seats: int,
    *,
    time: str | None = None,
    startup: str = Default.startup,
    memory: str = Default.memory,
    scratch: str = Default.scratch,
    position: str | None = None,
    triggers: Source | None = None,
    sandbox: Tier = "none",
) -> MatchSettings:
    """Reads and checks what the user asked for, so that nothing fails once bots are running."""
    game.check_seats(seats)
    check_position(game, seats, position)
    if triggers:
        from referee.engine.triggers import read_scenario

        read_scenario(triggers, game, seats)
        triggers = Source(PurePath(triggers.name).name, triggers.text)  # Logs hold no paths.
    clock = TimeControl.parse(time or game.default_time or Default.time)
    limits = Limits(memory=units.parse_size(memory), scratch=units.parse_size(scratch))
    seconds = units.parse_duration(startup)
    return MatchSettings(game.spec, clock, seconds, limits, position, triggers, sandbox)


def check_position(game: Game, seats: int, position: str | None) -> None:
    if position is not None and isinstance(game, BoardGame):
        start_state(game, seats, 0, position)
    elif position is not None:
        game.start(seats, 0, position)


def usual_seats(game: Game) -> int:
    """The smallest table at which a bot has company, in a game that has one."""
    return next((seats for seats in game.seats if seats > 1), game.seats[0])


def digest(*inputs: object) -> str:
    """Of JSON values, tuples and paths."""
    text = json.dumps(inputs, sort_keys=True, default=str)
    return hashlib.blake2b(text.encode(), digest_size=16).hexdigest()


def short_digest(text: str | None) -> str | None:
    """Stands for a file's text where a person may read it."""
    if not text:
        return None
    return "sha256:" + hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
