"""The keys of contest.yml."""

import re
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import field_validator, model_validator

from referee.admin.match.config import FileOptions
from referee.engine.files.config_file import (
    Count,
    OneOrMore,
    Text,
    Word,
    checked_by,
    key_error,
    keyword,
)
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import parse_duration
from referee.engine.kinds import Measure

_FormatName = Literal["round-robin", "swiss", "knockout", "gauntlet", "adaptive"]


class Budget(NamedTuple):
    """A cap on a contest: matches, or seconds of running over all its resumptions."""

    matches: int | None = None
    seconds: float | None = None

    @classmethod
    def parse(cls, text: str | None) -> Self:
        if text is None:
            return cls()
        whole = r"([0-9]{1,9}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,2})\s*(?:match(?:es)?)?"
        if number := re.fullmatch(whole, text.lower()):
            return cls(matches=int(re.sub(r"\D", "", number[1])))
        try:
            if re.search(r"[a-zA-Z]", text):
                return cls(seconds=parse_duration(text))
        except InputError:
            pass
        advice = "write a number of matches, such as 500, or a time up to 168h, such as 90min"
        raise InputError(f"'{excerpt(text)}' is not a budget: {advice}")


class TableOptions(FileOptions):
    """The keys that a contest and a ladder share."""

    seats: Count | None = None
    openings: Text | None = None
    rank_by: Measure | None = None

    @field_validator("rank_by", mode="before")
    @classmethod
    def _is_a_measure(cls, word: Any) -> Any:
        """A guess by spelling would take `points` for `wins`."""
        if keyword(word) not in get_args(Measure):
            raise ValueError("write score or wins")
        return keyword(word)

    @model_validator(mode="after")
    def _one_start(self) -> Self:
        if self.openings and self.position:
            raise key_error("openings", "give either 'openings' or 'position', not both")
        return self


class ContestFile(TableOptions):
    players: Any = None  # A folder, a mapping NAME: SPEC, or a list of [NAME=]SPEC.
    format: Annotated[_FormatName, Word] = "round-robin"
    rounds: Count | None = None
    budget: Annotated[str, checked_by(Budget.parse)] | None = None
    challengers: Annotated[tuple[Text, ...], OneOrMore] = ()
    seeding: Annotated[tuple[Text, ...], OneOrMore] = ()
    roster: Text | None = None
    overrides: Text | None = None
    withdrawn: Annotated[tuple[Text, ...], OneOrMore] = ()

    @field_validator("players")
    @classmethod
    def _players_are_text(cls, players: Any) -> Any:
        if isinstance(players, dict):
            return named_specs(players)
        if isinstance(players, list) and all(map(_is_text, players)):
            return [str(spec).strip() for spec in players]
        if not _is_text(players):
            raise ValueError("give a folder of bots, lines of NAME: SPEC, or a list of bots")
        return str(players).strip()

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.challengers and self.format != "gauntlet":
            raise key_error("challengers", "'challengers' needs 'format: gauntlet'")
        if self.seeding and self.format not in ("knockout", "swiss"):
            raise key_error("seeding", "'seeding' needs 'format: knockout' or 'format: swiss'")
        return self


def named_specs(players: dict[str, Any]) -> dict[str, str]:
    for name, spec in players.items():
        if not _is_text(spec) or not name.strip():
            raise key_error(name, "write each player as NAME: SPEC, such as ada: bots/ada")
    return {name.strip(): str(spec).strip() for name, spec in players.items()}


def _is_text(value: object) -> bool:
    return type(value) in (str, int, float) and bool(str(value).strip())
