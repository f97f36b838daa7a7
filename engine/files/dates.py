"""Dates, read from text."""

import re
from datetime import datetime, time, tzinfo

from referee.engine.files.errors import InputError, excerpt

_DATE = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)


def parse_date(text: str, zone: tzinfo | None) -> datetime:
    """A date alone means its end. The result has a fixed offset, so differences are real time."""
    advice = "write it like 2027-03-01 23:59"
    if not (found := _DATE.fullmatch(text.strip())):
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
