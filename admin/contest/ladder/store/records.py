"""What a ladder's store holds, as plain values. Times are Unix times."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta, timezone, tzinfo
from typing import Literal, NamedTuple

from referee.admin.contest.store.records import StoredMatch
from referee.engine.files.units import parse_zone

STAFF = "staff"
STAND_IN = "stand-in"  # Fills an empty seat. The next is `stand-in 2`.

Purpose = Literal["ranked", "trial", "challenge"]
State = Literal["waiting", "accepted", "rejected", "unjudged"]  # The last is no team's fault.
Reason = Literal["closed", "quota", "rate", "size", "invalid"]


class Refusal(Exception):
    """Nothing was changed. The message is for whoever asked."""

    def __init__(self, message: str, reason: Reason, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.message, self.reason, self.retry_after = message, reason, retry_after  # Seconds.


class Rules(NamedTuple):
    per_day: int  # A team's uploads.
    max_size: int
    challenges: int  # A team's, in a day.
    keep_logs: int  # Bytes.
    freeze: float | None  # The last second at which uploads are open, as the file has it.
    timezone: str | int  # A name, or else seconds ahead of UTC.

    @property
    def zone(self) -> tzinfo:
        if isinstance(self.timezone, str):
            return parse_zone(self.timezone)
        return timezone(timedelta(seconds=self.timezone))

    def day(self, moment: float) -> tuple[float, float]:
        """The midnights before and after, which need not be 24 hours apart."""
        start = datetime.combine(datetime.fromtimestamp(moment, self.zone), time(), self.zone)
        return start.timestamp(), (start + timedelta(days=1)).timestamp()

    def shown(self, moment: float | None) -> str:
        if moment is None:
            return "never"
        return f"{datetime.fromtimestamp(moment, self.zone):%Y-%m-%d %H:%M %Z}"


class Team(NamedTuple):
    id: int
    name: str  # In matches and standings. It is fixed by the first upload.
    label: str  # What the roster calls it now.
    reference: bool
    active: int | None  # A version's id.
    withdrawn: bool
    listed: bool  # The roster or the ladder's file still has it.
    extension: float | None

    @property
    def entered(self) -> bool:
        return self.listed and not self.withdrawn

    @property
    def playing(self) -> bool:
        return self.entered and self.active is not None


class Account(NamedTuple):
    id: int
    name: str
    team: int | None
    session: str  # For a cookie. It ends when the link is replaced.

    @property
    def staff(self) -> bool:
        return self.team is None


class Version(NamedTuple):
    """An upload, or a reference as it was for a time."""

    id: int
    team: int
    name: str  # The team's.
    number: int  # From 1 in each team, in the order stored.
    arrived: float
    by: str
    digest: str
    size: int
    state: State
    message: str
    judged: float | None
    spec: str  # Of a reference.


class Challenge(NamedTuple):
    id: int
    team: int
    version: int
    opponent: int
    opponent_version: int
    asked: float
    state: Literal["waiting", "played", "dropped"]  # A dropped one costs no quota.
    message: str


class Act(NamedTuple):
    id: int
    at: float
    text: str
    team: int | None


class Trouble(NamedTuple):
    job: str
    message: str
    team: int | None
    first: float
    last: float
    times: int


class Voided(NamedTuple):
    """A version's ranked matches that we failed to finish."""

    matches: int
    message: str  # Of the last.


class Overview(NamedTuple):
    """A team as the staff see it."""

    team: Team
    people: Sequence[Account]
    active: Version | None
    latest: Version | None
    failed: Version | None  # The latest that was not accepted.
    trouble: Trouble | None
    voided: Voided | None  # If many of the active version's matches are.


class Seat(NamedTuple):
    """Empty for a stand-in."""

    team: int | None = None
    version: int | None = None
    number: int | None = None  # The version's.


class LadderMatch(NamedTuple):
    match: StoredMatch
    purpose: Purpose
    cause: int | None  # The version on trial, or the challenge.
    seats: Sequence[Seat]
    has_log: bool
