"""The late policy."""

import math
import re
from datetime import datetime, time, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from referee.admin.classlist.handin import Handin
from referee.admin.grading.rubric_file import RubricFile
from referee.admin.progress import counted
from referee.engine.files.config_file import Config
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.units import parse_duration

Extension = timedelta | datetime  # More time, or a new deadline.

_DAY = timedelta(days=1)
_MOMENT = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)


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
        if handin.submitted and self.due:
            overdue = handin.submitted - self.due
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
    try:
        zone = ZoneInfo(late.timezone) if late.timezone else None
    except (KeyError, ValueError, OSError):
        message = "no such time zone is known here; write one like Europe/Paris"
        raise config.error(("late", "timezone"), message) from None
    with config.at("late", "due"):
        due = parse_moment(late.due, zone) if late.due else None
    grace = timedelta(seconds=parse_duration(late.grace) if late.grace else 0)
    return LatePolicy(late.per_day, late.at_most, due, grace, zone or (due.tzinfo if due else None))


def parse_moment(text: str, zone: tzinfo | None) -> datetime:
    """A date alone means its end. The result has a fixed offset, so differences are real time."""
    advice = "write it like 2027-03-01 23:59"
    if not (found := _MOMENT.fullmatch(text.strip())):
        raise InputError(f"'{excerpt(text)}' is not a date with the year first; {advice}")
    year, month, day, hour, minute, second, offset = found.groups()
    try:
        if offset:
            zone = time.fromisoformat("00:00" + offset.upper().replace("UTC", "Z")).tzinfo
        clock = (int(hour), int(minute), int(second or 59)) if hour else (23, 59, 59)
        moment = datetime(int(year), int(month), int(day), *clock, tzinfo=zone)
    except ValueError as error:
        raise InputError(f"'{excerpt(text)}' is not a date: {error}") from None
    if zone is None:
        raise InputError(f"'{excerpt(text)}' has no time zone; {advice} -05:00, or add 'timezone'")
    return datetime.fromisoformat(moment.isoformat())


def _span(time: timedelta) -> str:
    hours, minutes = divmod(math.ceil(time.total_seconds() / 60), 60)
    parts = zip((*divmod(hours, 24), minutes), ("day", "hour", "minute"), strict=True)
    return " ".join(counted(number, unit) for number, unit in parts if number)
