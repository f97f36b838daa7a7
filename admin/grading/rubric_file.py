"""The keys of a rubric."""

import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from referee.admin.match.config import FileOptions, MatchOptions
from referee.engine.files import config_file
from referee.engine.files.config_file import Count, Model, OneOrMore, Text, Whole, key_error
from referee.engine.files.errors import excerpt, suggest


def _share(value: object) -> object:
    if isinstance(value, str) and (percent := re.fullmatch(r"\s*([0-9.]+)\s*%\s*", value)):
        value = float(percent[1]) / 100
    if isinstance(value, int | float) and value > 1:
        raise ValueError("write a share from 0 to 1, such as 0.6, or a percentage, such as 60%")
    return config_file.not_a_truth(value)


_AS_SCORES_ARE = AfterValidator(lambda points: round(points, 2))  # Or full marks would fall short.
_NUMBER = BeforeValidator(config_file.not_a_truth)
Points = Annotated[float, Field(ge=0, le=1_000_000), _NUMBER, _AS_SCORES_ARE]
Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]
Threshold = Annotated[float, Field(gt=0, le=1), BeforeValidator(_share)]
Matches = Annotated[Count, Field(le=100_000)]
Texts = Annotated[list[Text], Field(min_length=1), OneOrMore]


class CheckOptions(MatchOptions):
    name: Text
    kind: Text
    points: Points
    hidden: bool = False
    seats: Count | None = None


class MatchesOptions(CheckOptions):
    against: Texts = Field(default_factory=lambda: ["builtin:random"])
    matches: Matches = 10


class WinRateOptions(MatchesOptions):
    matches: Matches = 40
    max_matches: Matches | None = None
    at_least: Threshold = 0.5
    zero_at: Share = 0.0

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.zero_at >= self.at_least:
            raise key_error("zero-at", "'zero-at' must be below 'at-least'")
        if self.max_matches and self.max_matches < self.matches:
            raise key_error("max-matches", "'max-matches' cannot be below 'matches'")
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
    "scenario": ScenarioOptions,
    "player-cases": CasesOptions,
    "tester-cases": TesterOptions,
    "test-suite": SuiteOptions,
    "probe": ProbeOptions,
    "standing": StandingOptions,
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


def _without_blanks(value: Any) -> Any:
    return [item for item in value if item is not None] if isinstance(value, list) else value


class RubricFile(FileOptions):
    title: Text | None = None
    seats: Count | None = None
    checks: Annotated[
        list[Annotated[CheckOptions, BeforeValidator(_by_kind)]], BeforeValidator(_without_blanks)
    ] = Field(default_factory=list)
    roster: Text | None = None
    overrides: Text | None = None
    starter: Text | None = None
    late: LateOptions | None = None
    fest: FestOptions = FestOptions()
