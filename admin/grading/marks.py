"""What a check gives, and the evidence for whatever it withholds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple


class Ungraded(Exception):
    """We could not carry out a check. It is never the student's fault, so never a zero."""


class StoredLog(NamedTuple):
    """A match's log, which stays in the store until feedback is written."""

    key: str


class ReplayPage(NamedTuple):
    """A match that the feedback may show as a page."""

    name: str  # Of the page's file.
    log: StoredLog


class Reproduction(NamedTuple):
    purpose: str
    line: str
    files: Mapping[str, str | StoredLog] = {}  # What it reads, beside the submission.


class Exhibit(NamedTuple):
    title: str
    detail: str = ""  # Shown as it is: much of it was written by a bot.
    commands: Sequence[Reproduction] = ()
    replay: ReplayPage | None = None


class Loss(NamedTuple):
    points: float  # 0 for a remark.
    reason: str
    exhibits: Sequence[Exhibit] = ()


class Mark(NamedTuple):
    score: float | None  # None is ungraded.
    summary: str
    losses: Sequence[Loss] = ()
    override: str | None = None  # The instructor's reason for setting the score.


def points_earned(marks: Iterable[Mark]) -> float | None:
    scores = [mark.score for mark in marks]
    return None if None in scores else sum(score or 0.0 for score in scores)


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")
