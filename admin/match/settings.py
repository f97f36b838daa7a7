"""Everything about a match but its players and its deal."""

from pathlib import PurePath
from typing import NamedTuple

from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl, parse_duration, parse_size
from referee.engine.game import Game, GameSpec
from referee.proxy.bot import Limits, Tier

DEFAULT_TIME, DEFAULT_STARTUP, DEFAULT_MEMORY = "5s", "10s", "512M"


class MatchSettings(NamedTuple):
    game: GameSpec
    time: TimeControl
    startup: float
    limits: Limits
    position: str | None
    triggers: Source | None
    sandbox: Tier


def match_settings(
    game: Game,
    seats: int,
    *,
    time: str | None = None,
    startup: str = DEFAULT_STARTUP,
    memory: str = DEFAULT_MEMORY,
    position: str | None = None,
    triggers: Source | None = None,
    sandbox: Tier = "none",
) -> MatchSettings:
    """Reads and checks what the user asked for, so that nothing fails once bots are running."""
    game.check_seats(seats)
    if position is not None:
        game.start(seats, 0, position)
    if triggers:
        from referee.engine.triggers import read_scenario

        read_scenario(triggers, game, seats)
        triggers = Source(PurePath(triggers.name).name, triggers.text)  # Logs hold no paths.
    clock = TimeControl.parse(time or game.default_time or DEFAULT_TIME)
    limits = Limits(memory=parse_size(memory))
    return MatchSettings(
        game.spec, clock, parse_duration(startup), limits, position, triggers, sandbox
    )
