"""A ladder's file, read and checked before its folder is touched."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from referee.admin.classlist.roster import Roster, read_roster
from referee.admin.contest.file import ContestFile, TableOptions
from referee.admin.contest.ladder.file import LadderFile
from referee.admin.contest.ladder.store.records import Rules
from referee.admin.contest.setup import Contest, contest_of
from referee.admin.match.settings import MatchSettings
from referee.admin.series.starts import Starts
from referee.engine.files.config_file import Config, read_config
from referee.engine.files.errors import excerpt
from referee.engine.files.units import parse_date, parse_size, parse_zone
from referee.engine.game import Game
from referee.engine.kinds import Measure
from referee.proxy.intake import BotBuilder


@dataclass(frozen=True)
class Ladder:
    config: Config[LadderFile]
    contest: Contest  # With the same match settings, and no players.
    rules: Rules

    @property
    def game(self) -> Game:
        return self.contest.game

    @property
    def settings(self) -> MatchSettings:
        return self.contest.settings

    @property
    def sides(self) -> tuple[int, ...]:
        return self.contest.sides

    @property
    def starts(self) -> Starts:
        return self.contest.starts

    @property
    def rank_by(self) -> Measure:
        return self.contest.rank_by

    @property
    def builder(self) -> BotBuilder:
        return self.contest.builder

    @property
    def solo(self) -> bool:
        return self.contest.solo

    @property
    def title(self) -> str:
        return self.config.value.title or f"{self.game.name} ladder"

    @property
    def references(self) -> dict[str, str]:
        return dict(self.config.value.references)

    @property
    def check(self) -> Path | None:
        given = self.config.value.check
        return self.config.path(given) if given else None

    def at_opening(self, turn: int, seed: int) -> MatchSettings:
        return self.contest.at_opening(turn, seed)

    def roster(self) -> Roster:
        """As its file is now."""
        with self.config.at("roster"):
            return read_roster(self.config.path(self.config.value.roster))


def read_ladder(path: Path, flags: Mapping[str, Any] | None = None) -> Ladder:
    """`flags` are keys given on the command line."""
    config = read_config(path, LadderFile, flags)
    file = config.value
    shared = {name: getattr(file, name) for name in TableOptions.model_fields}
    keys = ContestFile.model_construct(file.model_fields_set & shared.keys(), **shared)
    contest = contest_of(Config(keys, config.file, config.base))
    contest.check_measure()
    ladder = Ladder(config, contest, _rules(config))
    if ladder.check and not ladder.check.is_file():
        message = f"there is no rubric '{excerpt(file.check or '')}' beside this file"
        raise config.error(("check",), message)
    ladder.roster()
    return ladder


def _rules(config: Config[LadderFile]) -> Rules:
    file = config.value
    with config.at("timezone"):
        zone = parse_zone(file.timezone) if file.timezone else None
    with config.at("freeze"):
        freeze = parse_date(file.freeze, zone) if file.freeze else None
    offset = freeze and freeze.utcoffset()
    return Rules(
        per_day=file.uploads.per_day,
        max_size=parse_size(file.uploads.max_size),
        challenges=file.challenges.per_day,
        keep_logs=parse_size(file.keep_logs),
        freeze=freeze.timestamp() if freeze else None,
        timezone=file.timezone or (int(offset.total_seconds()) if offset else 0),
    )
