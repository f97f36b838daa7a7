"""What a check gives, and the evidence for whatever it withholds."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
    line: str  # Empty if there is no command, and then `purpose` says why.
    files: Mapping[str, str | bytes | StoredLog] = {}  # What it reads, beside the submission.


class Exhibit(NamedTuple):
    title: str  # Empty where the loss's reason says it all.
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
    interval: tuple[float, float] | None = None  # The 95% one, in points, if chance had a part.
    untested: bool = False  # The work did not get as far as this check.

    @property
    def luck(self) -> tuple[float, float] | None:
        """The interval, unless the instructor has set the score."""
        return None if self.override else self.interval


def told_once(names: Iterable[str], marks: Iterable[Mark]) -> Iterator[Mark]:
    """Where one cause kept several checks from being tried, the later ones point to the first."""
    first: dict[str, str] = {}
    for name, mark in zip(names, marks, strict=True):
        if mark.untested and (earlier := first.setdefault(mark.summary, name)) != name:
            summary = f"Nothing could be tested, for the reason given under '{earlier}'."
            mark = mark._replace(summary=summary, losses=())
        yield mark


def points_earned(marks: Iterable[Mark]) -> float | None:
    scores = [mark.score for mark in marks]
    return None if None in scores else sum(score or 0.0 for score in scores)


def earned_interval(marks: Sequence[Mark]) -> tuple[float, float] | None:
    """That of `points_earned`. The checks' margins add in quadrature."""
    lucky = [(mark.score or 0.0, *mark.luck) for mark in marks if mark.luck]
    if not lucky or (earned := points_earned(marks)) is None:
        return None
    below = math.hypot(*(score - low for score, low, _ in lucky))
    above = math.hypot(*(high - score for score, _, high in lucky))
    return round(earned - below, 2), round(earned + above, 2)


def interval_text(interval: tuple[float, float]) -> str:
    return " to ".join(map(points_text, interval))


def points_text(points: float) -> str:
    return f"{points:.2f}".rstrip("0").rstrip(".")
