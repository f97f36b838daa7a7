"""The keys of a rubric."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from referee.admin.match.config import FileOptions, MatchOptions
from referee.engine.files import config_file
from referee.engine.files.config_file import Count, Model, OneOrMore, Text, Whole, key_error
from referee.engine.files.errors import excerpt, suggest
from referee.proxy.intake.names import default_name, split_name


def _share(value: object) -> object:
    if isinstance(value, str) and (percent := re.fullmatch(r"\s*([0-9.]+)\s*%\s*", value)):
        value = float(percent[1]) / 100
    if isinstance(value, int | float) and value > 1:
        raise ValueError("write a share from 0 to 1, such as 0.6, or a percentage, such as 60%")
    return config_file.not_a_truth(value)


def _in_points(value: object) -> object:
    if isinstance(value, str) and "%" in value:
        raise ValueError("write it in points, such as 2, and not as a percentage")
    return config_file.not_a_truth(value)


def _without_blanks(value: Any) -> Any:
    return [item for item in value if item is not None] if isinstance(value, list) else value


def _below(zero_at: float, at_least: float) -> None:
    if zero_at >= at_least:
        raise key_error("zero-at", "'zero-at' must be below 'at-least'")


def _one_start(openings: str | None, position: str | None) -> None:
    if openings and position:
        raise key_error("openings", "give either 'openings' or 'position', not both")


_AS_SCORES_ARE = AfterValidator(lambda points: round(points, 2))  # Or full marks would fall short.
_NUMBER = BeforeValidator(config_file.not_a_truth)
Points = Annotated[float, Field(ge=0, le=1_000_000), _NUMBER, _AS_SCORES_ARE]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]
Threshold = Annotated[float, Field(gt=0, le=1), BeforeValidator(_share)]
Score = Annotated[float, Field(ge=-1e15, le=1e15), _NUMBER]
Matches = Annotated[Count, Field(le=100_000)]
Texts = Annotated[list[Text], Field(min_length=1), OneOrMore]


class CheckOptions(MatchOptions):
    name: Text
    kind: Text
    points: Points
    hidden: bool = False
    seats: Count | None = None

    def parts(self) -> Iterator[Self]:
        """The checks that this entry of the file stands for."""
        yield self


class MatchesOptions(CheckOptions):
    against: Texts = Field(default_factory=lambda: ["builtin:random"])
    matches: Matches = 10
    max_matches: Matches | None = None
    precision: Annotated[float, Field(ge=0.01), BeforeValidator(_in_points)] | None = None
    openings: Text | None = None

    plays_extra: ClassVar[bool] = False  # Whether it may play on without `precision`.

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.max_matches and self.max_matches < self.matches:
            raise key_error("max-matches", "'max-matches' cannot be below 'matches'")
        if self.max_matches and not (self.precision or self.plays_extra):
            raise key_error("max-matches", "'max-matches' is the limit for 'precision'; give both")
        _one_start(self.openings, self.position)
        return self

    def over(self, outer: MatchOptions) -> Self:
        """`openings` and `position` each take the place of the other."""
        own = super().over(outer)
        if self.openings:
            return own.model_copy(update={"position": None})
        inherits = own.game == outer.game and not self.position and self.kind != "scenario"
        if inherits and isinstance(outer, RubricFile):
            return own.model_copy(update={"openings": outer.openings})
        return own


class WinRateOptions(MatchesOptions):
    matches: Matches = 40
    at_least: Threshold = 0.5
    zero_at: Share = 0.0

    plays_extra = True

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _below(self.zero_at, self.at_least)
        return self


class Rung(Model):
    against: Text
    points: Points
    name: Text | None = None
    at_least: Threshold | None = None

    @property
    def label(self) -> str:
        named, spec = split_name(self.against)
        return self.name or named or default_name(Path(spec.rpartition(":")[2].strip()))


class LadderOptions(WinRateOptions):
    points: Points = 0
    rungs: Annotated[list[Rung], Field(min_length=1), BeforeValidator(_without_blanks)]

    @model_validator(mode="after")
    def _adds_up(self) -> Self:
        if "against" in self.model_fields_set:
            raise key_error(
                "against", "a ladder's opponents go under 'rungs', each with its points"
            )
        total = round(sum(rung.points for rung in self.rungs), 2)
        if "points" in self.model_fields_set and self.points != total:
            raise key_error("points", f"the rungs add up to {total:g} points, not {self.points:g}")
        for rung in self.rungs:
            _below(self.zero_at, rung.at_least or self.at_least)
        return self

    def parts(self) -> Iterator[Self]:
        """Margins add in quadrature, so the rungs together keep to the ladder's `precision`."""
        total = sum(rung.points for rung in self.rungs)
        for rung in self.rungs:
            part = math.sqrt(rung.points / total) if rung.points else 0
            keys = {
                "name": f"{self.name}: {rung.label}",
                "points": rung.points,
                "against": [rung.against],
                "at_least": rung.at_least or self.at_least,
                "precision": self.precision and self.precision * (part or 1),
            }
            yield self.model_copy(update=keys)


class ScoreOptions(MatchesOptions):
    matches: Matches = 20
    at_least: Score
    zero_at: Score = 0.0

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        _below(self.zero_at, self.at_least)
        return self


class ScenarioOptions(MatchesOptions):
    matches: Matches = 5
    seat: Annotated[Whole, Field(ge=0)] = 0
    at_least: Threshold = 1.0


class CasesOptions(CheckOptions):
    cases: Texts


class TesterOptions(CasesOptions):
    run: Text = "./tester"


class SuiteOptions(CheckOptions):
    folder: Text = "tests"
    max_cases: Annotated[Count, Field(le=1000)] = 200
    at_least: Threshold = 1.0


class ProbeOptions(CheckOptions):
    situations: Count | None = None
    per_finding: Threshold = 0.5


class StandingOptions(CheckOptions):
    contest: Text
    low: Text
    high: Text
    floor: Share = 0.0


OPTIONS: dict[str, type[CheckOptions]] = {
    "starts": CheckOptions,
    "clean-play": MatchesOptions,
    "win-rate": WinRateOptions,
    "ladder": LadderOptions,
    "score": ScoreOptions,
    "scenario": ScenarioOptions,
    "player-cases": CasesOptions,
    "tester-cases": TesterOptions,
    "test-suite": SuiteOptions,
    "probe": ProbeOptions,
    "standing": StandingOptions,
    "manual": CheckOptions,
}


def _by_kind(data: object) -> object:
    if not isinstance(data, dict):
        return data
    key = next((key for key in data if config_file.keyword(key) == "kind"), "kind")
    if data.get(key) is None:
        raise key_error(key, f"this check has no 'kind'; choose from: {', '.join(OPTIONS)}")
    kind = str(config_file.keyword(data[key]))
    if kind not in OPTIONS:
        raise key_error(key, f"no kind of check is '{excerpt(kind)}'; {suggest(kind, OPTIONS)}")
    return OPTIONS[kind].model_validate(data | {key: kind})


class LateOptions(Model):
    per_day: Share
    due: Text | None = None
    timezone: Text | None = None
    grace: Text | None = None
    at_most: Share = 1.0


class FestOptions(Model):
    folder: Text | None = None
    run: Text | None = None
    max_cases: Annotated[Count, Field(le=1000)] = 10
    found: Points = 10
    survived: Points = 10


class RubricFile(FileOptions):
    title: Text | None = None
    seats: Count | None = None
    checks: Annotated[
        list[Annotated[CheckOptions, BeforeValidator(_by_kind)]], BeforeValidator(_without_blanks)
    ] = Field(default_factory=list)
    roster: Text | None = None
    overrides: Text | None = None
    starter: Text | None = None
    openings: Text | None = None
    late: LateOptions | None = None
    fest: FestOptions = FestOptions()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _one_start(self.openings, self.position)
        return self
