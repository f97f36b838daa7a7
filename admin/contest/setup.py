"""A contest's file, read and checked before any bot starts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from referee.admin.contest.file import Budget, ContestFile
from referee.admin.contest.formats import Format, Plan, make_format
from referee.admin.match.config import read_builder, read_game, read_settings, read_tier
from referee.admin.match.openings import MAX_OPENINGS_BYTES, read_openings
from referee.admin.match.settings import MatchSettings, short_digest, usual_seats
from referee.engine.files.config_file import Config, read_config
from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.game import Game
from referee.engine.seeds import derive
from referee.proxy.intake import BotBuilder

_UNTIL_TIME_IS_UP = 10**9


@dataclass(frozen=True)
class Contest:
    config: Config[ContestFile]
    game: Game
    settings: MatchSettings
    sides: tuple[int, ...]
    openings: Sequence[str]
    budget: Budget

    @cached_property
    def builder(self) -> BotBuilder:
        return read_builder(self.config)

    def format(self, names: Iterable[str], seed: int, rounds: int | None) -> Format:
        file, entrants = self.config.value, tuple(names)
        for key, listed in (("challengers", file.challengers), ("seeding", file.seeding)):
            for index, name in enumerate(listed):
                if name not in entrants:
                    message = f"no player is called '{excerpt(name)}'; {suggest(name, entrants)}"
                    raise self.config.error((key, index), message)
        if len(entrants) < len(self.sides):
            message = f"a table has {len(self.sides)} seats, and the players number {len(entrants)}"
            raise self.config.error(("players",), message)
        budget = _UNTIL_TIME_IS_UP if self.budget.seconds and not rounds else self.budget.matches
        seed = derive(seed, "pairing")
        plan = Plan(entrants, self.sides, seed, rounds, budget, file.challengers, file.seeding)
        with self.config.at("format"):
            return make_format(file.format, plan)

    def planned(self, schedule: Format) -> int:
        seats, cap = len(self.sides), self.budget.matches
        return min(schedule.matches(), cap - cap % seats) if cap else schedule.matches()

    def at_opening(self, turn: int) -> MatchSettings:
        """The openings are taken in turn, and begin again after the last."""
        if not self.openings:
            return self.settings
        return self.settings._replace(position=self.openings[turn % len(self.openings)])

    def description(self) -> dict[str, Any]:
        """All that decides the results but the players and the seed, however it was spelt."""
        file = self.config.value
        return self.settings.description() | {
            "format": file.format,
            "seats": len(self.sides),
            "rounds": file.rounds,
            "budget": file.budget,
            "challengers": sorted(file.challengers),
            "seeding": list(file.seeding),
            "openings": short_digest("\n".join(self.openings)),
            "sandbox": file.sandbox,
            "environment": short_digest(self._environment_text()),
        }

    def _environment_text(self) -> str | None:
        given = self.config.value.environment
        if isinstance(given, str):
            return read_source(self.config.path(given)).text
        return repr(sorted(given.items())) if isinstance(given, dict) else None


def read_contest(path: Path, flags: Mapping[str, Any] | None = None) -> Contest:
    """`flags` are keys given on the command line."""
    config = read_config(path, ContestFile, flags)
    file = config.value
    game = read_game(config, file)
    seats = file.seats or max(2, usual_seats(game))
    settings = read_settings(config, file, seats, read_tier(config))
    budget = Budget.parse(file.budget)
    if budget.matches is not None and budget.matches < seats:
        raise config.error(("budget",), f"one deal takes {seats} matches; give at least that")
    openings: Sequence[str] = ()
    if file.openings:
        with config.at("openings"):
            source = read_source(config.path(file.openings), MAX_OPENINGS_BYTES)
            openings = read_openings(source, game, seats)
    return Contest(config, game, settings, tuple(game.sides(seats)), openings, budget)
