"""A contest's file, read and checked before any bot starts."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.admin.contest.file import Budget, ContestFile
from referee.admin.contest.formats import Format, Plan, make_format
from referee.admin.match.config import read_game, read_settings
from referee.admin.match.openings import MAX_OPENINGS_BYTES, read_openings
from referee.admin.match.settings import MatchSettings
from referee.engine.files.config_file import Config, read_config
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import read_source
from referee.engine.files.units import format_duration, format_size
from referee.engine.game import Game
from referee.engine.registry import MAX_PLUGIN_BYTES
from referee.engine.seeds import derive
from referee.proxy.sandbox import choose_tier

_UNTIL_TIME_IS_UP = 10**9


@dataclass(frozen=True)
class Contest:
    config: Config[ContestFile]
    game: Game
    settings: MatchSettings
    sides: tuple[int, ...]
    openings: Sequence[str]
    budget: Budget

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
        try:
            return make_format(file.format, plan)
        except InputError as error:
            with self.config.at("rounds" if rounds and "round" in error.message else "format"):
                raise

    def planned(self, schedule: Format) -> int:
        seats, cap = len(self.sides), self.budget.matches
        return min(schedule.matches(), cap - cap % seats) if cap else schedule.matches()

    def description(self) -> dict[str, Any]:
        """All that decides the results but the players and the seed, however it was spelt."""
        file, settings, spec = self.config.value, self.settings, self.game.spec
        return {
            "game": spec.name,
            "options": dict(self.game.settings),
            "rules": _digest(spec.rules and spec.rules.text),
            "code": _digest(spec.plugin and read_source(Path(spec.plugin), MAX_PLUGIN_BYTES).text),
            "format": file.format,
            "seats": len(self.sides),
            "rounds": file.rounds,
            "budget": file.budget,
            "challengers": sorted(file.challengers),
            "seeding": list(file.seeding),
            "time": str(settings.time),
            "startup": format_duration(settings.startup),
            "memory": format_size(settings.limits.memory),
            "position": settings.position,
            "openings": _digest("\n".join(self.openings)),
            "triggers": _digest(settings.triggers and settings.triggers.text),
            "sandbox": file.sandbox,
            "environment": _digest(self._environment_text()),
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
    seats = file.seats or next((seats for seats in game.seats if seats > 1), 2)
    with config.at("sandbox"):
        tier = choose_tier(file.sandbox)
    settings = read_settings(config, file, seats, tier)
    budget = Budget.parse(file.budget)
    if budget.matches is not None and budget.matches < seats:
        raise config.error(("budget",), f"one deal takes {seats} matches; give at least that")
    openings: Sequence[str] = ()
    if file.openings:
        with config.at("openings"):
            source = read_source(config.path(file.openings), MAX_OPENINGS_BYTES)
            openings = read_openings(source, game, seats)
    return Contest(config, game, settings, tuple(game.sides(seats)), openings, budget)


def _digest(text: str | None) -> str | None:
    if not text:
        return None
    return "sha256:" + hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:16]
