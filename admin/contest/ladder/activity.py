"""What the ladder is doing at this moment, for the pages. None of it is stored."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Kind = Literal["build", "trial", "checks", "challenge", "ranked", "ratings"]

_STAGES = {"build": "building", "trial": "trial", "checks": "checks"}


class Work(NamedTuple):
    kind: Kind
    names: tuple[str, ...] = ()  # Of the teams that it is for.
    version: int | None = None
    since: float = 0.0  # When it began to run, or else to wait.
    retry_at: float | None = None  # After a failure of ours.


class Activity(NamedTuple):
    running: Sequence[Work] = ()
    waiting: Sequence[Work] = ()  # The next to start comes first.
    ranked_waiting: int = 0  # Matches that are chosen and not begun.
    resting: bool = False  # Nothing runs or waits, and no ranked match would tell anything.
    workers: int = 0

    def stage(self, version: int) -> str | None:
        """`building`, `trial` or `checks`, while that runs for this version."""
        kinds = (work.kind for work in self.running if work.version == version)
        return next(filter(None, map(_STAGES.get, kinds)), None)
