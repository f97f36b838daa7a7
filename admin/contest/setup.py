"""A contest's file, read and checked before any bot starts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from referee.admin.contest.file import Budget, ContestFile
from referee.admin.contest.formats import FORMATS, Format, Plan, make_format
from referee.admin.match.config import read_builder, read_game, read_settings, read_tier
from referee.admin.match.openings import RANDOM
from referee.admin.match.settings import MatchSettings, short_digest, usual_seats
from referee.admin.series.starts import Starts
from referee.engine.files.config_file import Config, read_config
from referee.engine.files.errors import excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.files.units import counted
from referee.engine.game import Game
from referee.engine.kinds import Measure, can_be_lost, default_measure, lowest_score
from referee.engine.seeds import derive
from referee.proxy.intake import BotBuilder

_UNTIL_TIME_IS_UP = 10**9
_TOO_SMALL = "one deal takes {} matches; give at least that"


@dataclass(frozen=True)
class Contest:
    config: Config[ContestFile]
    game: Game
    settings: MatchSettings
    sides: tuple[int, ...]
    starts: Starts
    budget: Budget
    rank_by: Measure
    listed_by_file: bool = False  # Begun by version 1.0, which did not read a class list.

    @cached_property
    def builder(self) -> BotBuilder:
        return read_builder(self.config)

    @property
    def solo(self) -> bool:
        return len(self.sides) == 1

    def check_measure(self) -> None:
        if self.solo and self.rank_by == "wins" and not can_be_lost(self.game, 1):
            message = f"{self.game.name} is for one player and cannot be lost; rank it by score"
            raise self.config.error(("rank-by",), message)

    def check_format(self) -> None:
        self.check_measure()
        with self.config.at("format"):
            FORMATS[self.config.value.format].check(self.sides, self.rank_by)

    def format(
        self,
        names: Iterable[str],
        seed: int,
        rounds: int | None,
        absent: tuple[str, ...] = (),
        late: tuple[tuple[str, int], ...] = (),
        by_lot: bool = False,
    ) -> Format:
        """`absent`, `late` and `by_lot` are as in a `Plan`."""
        file, entrants = self.config.value, tuple(names)
        for key, listed in (("challengers", file.challengers), ("seeding", file.seeding)):
            for index, name in enumerate(listed):
                if name not in entrants + absent:
                    message = f"no player is called '{excerpt(name)}'; {suggest(name, entrants)}"
                    raise self.config.error((key, index), message)
        if len(entrants) < len(self.sides):
            seats = counted(len(self.sides), "seat")
            message = f"a table has {seats}, and the players number {len(entrants)}"
            raise self.config.error(("players",), message)
        least = self.matches_a_deal(len(entrants))
        if self.budget.matches is not None and self.budget.matches < least:
            raise self.config.error(("budget",), _TOO_SMALL.format(least))
        budget = _UNTIL_TIME_IS_UP if self.budget.seconds and not rounds else self.budget.matches
        challengers, seeding = (
            tuple(name for name in listed if name not in absent)
            for listed in (file.challengers, file.seeding)
        )
        seed, rest = derive(seed, "pairing"), (self.rank_by, absent, late, by_lot)
        plan = Plan(entrants, self.sides, seed, rounds, budget, challengers, seeding, *rest)
        with self.config.at("format"):
            return make_format(file.format, plan)

    def matches_a_deal(self, entrants: int) -> int:
        """One for each seat. In a solo contest, one for each entrant."""
        return entrants if self.solo else len(self.sides)

    def planned(self, schedule: Format) -> int:
        each, cap = self.matches_a_deal(len(schedule.entrants)), self.budget.matches
        return min(schedule.matches(), cap - cap % each) if cap else schedule.matches()

    def at_opening(self, turn: int, seed: int) -> MatchSettings:
        return self.starts.for_deal(self.settings, len(self.sides), turn, seed)

    def description(self) -> dict[str, Any]:
        """All that decides the results but the players and the seed, however it was spelt."""
        file = self.config.value
        return self.settings.description() | {
            "format": file.format,
            "rank-by": self.rank_by,
            "lowest-score": lowest_score(self.game, len(self.sides)),
            "seats": len(self.sides),
            "rounds": file.rounds,
            "budget": file.budget,
            "challengers": sorted(file.challengers),
            "seeding": list(file.seeding),
            "openings": RANDOM if self.starts.random else short_digest("\n".join(self.starts.book)),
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
    return contest_of(read_config(path, ContestFile, flags))


def contest_of(config: Config[ContestFile]) -> Contest:
    file = config.value
    game = read_game(config, file)
    seats = file.seats or usual_seats(game)
    settings = read_settings(config, file, seats, read_tier(config))
    budget = Budget.parse(file.budget)
    if budget.matches is not None and budget.matches < seats:
        raise config.error(("budget",), _TOO_SMALL.format(seats))
    with config.at("openings"):
        starts = Starts.read(file.openings, config.path, game, seats)
    rank_by = file.rank_by or default_measure(game, seats)
    return Contest(config, game, settings, tuple(game.sides(seats)), starts, budget, rank_by)
