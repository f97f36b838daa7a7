"""The late policy."""

import math
import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from referee.admin.classlist.handin import Handin
from referee.admin.grading.rubric_file import RubricFile
from referee.engine.files.config_file import Config
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import counted, parse_date, parse_duration, parse_zone

Extension = timedelta | datetime  # More time, or a new deadline.

_DAY = timedelta(days=1)


class Penalty(NamedTuple):
    share: float  # Of what was earned.
    reason: str


class LatePolicy(NamedTuple):
    per_day: float
    at_most: float
    due: datetime | None
    grace: timedelta
    zone: tzinfo | None  # Of dates that name none.

    def penalty(self, handin: Handin, extension: Extension | None) -> Penalty | None:
        overdue = handin.overdue
        if extension is None and handin.extended_to and self.due and handin.extended_to > self.due:
            extension = handin.extended_to
        if handin.submitted and self.due:
            submitted = handin.submitted.replace(tzinfo=handin.submitted.tzinfo or self.zone)
            overdue = submitted.astimezone(UTC) - self.due
        if overdue is None:  # Canvas says that work is late, and not by how much.
            if not handin.late or extension:
                return None
            return self._for_days(1, "It is marked late, which counts as one day")
        if isinstance(extension, datetime):
            assert self.due
            extension -= self.due
        overdue -= extension or timedelta()
        if overdue <= self.grace:
            return None
        days = math.ceil(overdue / _DAY)
        beyond = "its extension" if extension else "the deadline"
        return self._for_days(days, f"It came {_span(overdue)} after {beyond}")

    def _for_days(self, days: int, why: str) -> Penalty:
        share = min(self.at_most, days * self.per_day)
        return Penalty(share, f"{why}: {share * 100:g}% is taken off.")


def read_late_policy(config: Config[RubricFile]) -> LatePolicy | None:
    late = config.value.late
    if late is None:
        return None
    with config.at("late", "timezone"):
        zone = parse_zone(late.timezone) if late.timezone else None
    with config.at("late", "due"):
        due = parse_date(late.due, zone) if late.due else None
    with config.at("late", "grace"):
        grace = _grace(late.grace or "0")
    return LatePolicy(late.per_day, late.at_most, due, grace, zone or (due.tzinfo if due else None))


def _grace(text: str) -> timedelta:
    """A duration, which unlike a time limit may be nothing, or a number of days."""
    if days := re.fullmatch(r"(\d{1,3}(?:\.\d{1,4})?) ?(?:d|days?)", text.strip(), re.IGNORECASE):
        return timedelta(days=float(days[1]))
    if re.fullmatch(r"0+(?:\.0+)? ?(?:ms|s|m|min|h)?", text.strip(), re.IGNORECASE):
        return timedelta()
    try:
        return timedelta(seconds=parse_duration(text))
    except InputError:
        advice = "write it like 15min, 2h or 1d, or 0 for none"
        raise InputError(f"'{excerpt(text)}' is not a time of grace; {advice}") from None


def _span(time: timedelta) -> str:
    hours, minutes = divmod(math.ceil(time.total_seconds() / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(number, unit) for number, unit in parts if number)
