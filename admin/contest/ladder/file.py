"""The keys of ladder.yml."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from referee.admin.contest.file import TableOptions, named_specs
from referee.engine.files.config_file import Count, Model, Text, Whole, checked_by
from referee.engine.files.errors import InputError
from referee.engine.files.units import parse_size

_LARGEST_UPLOAD = "500M"  # An upload is held in memory, and SQLite takes a gigabyte at most.


def _upload_size(text: str) -> None:
    if parse_size(text) > parse_size(_LARGEST_UPLOAD):
        raise InputError(f"an upload can be at most {_LARGEST_UPLOAD}")


class UploadLimits(Model):
    per_day: Count = 10
    max_size: Annotated[str, checked_by(_upload_size)] = "20M"


class ChallengeLimits(Model):
    per_day: Annotated[Whole, Field(ge=0, le=1_000_000_000)] = 20


class LadderFile(TableOptions):
    title: Text | None = None
    roster: Text
    references: Any = Field(default_factory=dict)  # A mapping NAME: SPEC.
    check: Text | None = None
    uploads: UploadLimits = UploadLimits()
    challenges: ChallengeLimits = ChallengeLimits()
    freeze: Text | None = None
    timezone: Text | None = None
    keep_logs: Annotated[str, checked_by(parse_size)] = "2G"
    public: bool = False
    pseudonyms: bool = False
    season: Count = 1

    @field_validator("references")
    @classmethod
    def _are_named(cls, references: Any) -> dict[str, str]:
        if not isinstance(references, dict):
            raise ValueError("write each as NAME: SPEC, such as easy: builtin:random")
        return named_specs(references)
