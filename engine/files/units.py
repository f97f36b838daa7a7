"""Durations, time controls, sizes, dates and counts, read from text and written back."""

import re
from datetime import datetime, time, tzinfo
from typing import NamedTuple, Self

from referee.engine.files.errors import InputError, excerpt

_QUANTITY = r"\s*([0-9]{1,15}(?:\.[0-9]{0,15})?|\.[0-9]{1,15})\s*([a-z]*)\s*"
_MILLISECONDS = {
    "ms": 1,
    **dict.fromkeys(("", "s", "sec", "secs", "second", "seconds"), 1000),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 60_000),
    **dict.fromkeys(("h", "hour", "hours"), 3_600_000),
}
_BYTES = {"b": 1} | {
    prefix + suffix: 1024**power
    for power, prefix in enumerate("kmgt", 1)
    for suffix in ("", "b", "i", "ib")
}
_DATE = re.compile(
    r"(\d{4})[-/](\d\d?)[-/](\d\d?)"
    r"(?:[T ]\s*(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*(Z|UTC|[-+]\d\d(?::?\d\d)?)?)?",
    re.IGNORECASE,
)
_LONGEST = 7 * 24 * 3600
_LARGEST = 1024**5


class TimeControl(NamedTuple):
    """`seconds` for each turn or, when there is an `increment`, for the whole game."""

    seconds: float
    increment: float | None = None

    @classmethod
    def parse(cls, text: str) -> Self:
        base, plus, increment = text.partition("+")
        advice = "write 5s or 100ms for each turn, or 60s+1s for a game clock"
        seconds, extra = _seconds(base), _seconds(increment) if plus else 0.0
        if seconds is None or extra is None:
            raise InputError(f"'{excerpt(text)}' is not a time limit: {advice}")
        _check_range(text, seconds)
        _check_range(text, seconds + extra)
        return cls(seconds, extra if plus else None)

    def __str__(self) -> str:
        parts = (self.seconds,) if self.increment is None else (self.seconds, self.increment)
        return "+".join(map(format_duration, parts))


def parse_duration(text: str) -> float:
    """Seconds. A bare number is taken as seconds."""
    seconds = _seconds(text)
    if seconds is None:
        raise InputError(f"'{excerpt(text)}' is not a duration: write it like 100ms, 5s or 2min")
    _check_range(text, seconds)
    return seconds


def format_duration(seconds: float) -> str:
    number, unit = (seconds * 1000, "ms") if 0 < seconds < 1 else (seconds, "s")
    return f"{number:.6f}".rstrip("0").rstrip(".") + unit


def parse_size(text: str) -> int:
    """Bytes. K, M and G are powers of 1024. A unit is required, as 512 could mean either."""
    found = re.fullmatch(_QUANTITY, text.lower())
    if not found or found[2] not in _BYTES:
        raise InputError(f"'{excerpt(text)}' is not a size: write it like 512M or 2G")
    size = int(float(found[1]) * _BYTES[found[2]])
    if not 0 < size <= _LARGEST:
        raise InputError(f"the size '{excerpt(text)}' must be above 0 and at most 1024T")
    return size


def format_size(size: int) -> str:
    for power, unit in ((3, "GiB"), (2, "MiB"), (1, "KiB")):
        if size >= 1024**power:
            return f"{size / 1024**power:.4g} {unit}"
    return f"{size} bytes"


def parse_zone(name: str) -> tzinfo:
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError("no such time zone is known here; write one like Europe/Paris") from None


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


def _seconds(text: str) -> float | None:
    found = re.fullmatch(_QUANTITY, text.lower())
    if not found or found[2] not in _MILLISECONDS:
        return None
    return round(float(found[1]) * _MILLISECONDS[found[2]] / 1000, 6)


def _check_range(text: str, seconds: float) -> None:
    if not 0.001 <= seconds <= _LONGEST:
        raise InputError(f"the time '{excerpt(text)}' must be at least 1ms and at most 168h")


def counted(number: int, noun: str) -> str:
    """Such as "1 match" and "1,200 matches"."""
    ending = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending * (number != 1)}"
