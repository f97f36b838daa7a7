"""Brightspace's bulk download: `user-assignment - Full Name - Mar 1, 2027 1015 AM/files`.

There is a folder for each attempt, or else each file has that name before its own.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.systems.attempts import latest_attempt
from referee.engine.files.text import single_spaced

_ENTRY = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - "
    r"(?P<date>(?:(?! - ).){3,24}\d{4},?\s\d(?:(?! - ).){1,20})(?: - (?P<file>.+))?",
    re.DOTALL,
)
_DATE = re.compile(
    r"(?:(?P<before>\d\d?) )?(?P<month>[a-z]{3})[a-z]*\.?(?: (?P<after>\d\d?))?,? "
    r"(?P<year>\d{4}),? (?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?: ?(?P<half>[ap])\.?m\.?)?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def is_brightspace_entry(path: Path) -> bool:
    found = _ENTRY.fullmatch(path.name)
    return found is not None and (path.is_file() if found["file"] else path.is_dir())


def read_brightspace(paths: Sequence[Path]) -> list[Handin]:
    attempts: dict[str, dict[str, Handin]] = defaultdict(dict)
    for path in paths:
        found = _ENTRY.fullmatch(path.name)
        assert found
        own, date = attempts[found["user"]], single_spaced(found["date"])
        source: Path | dict[str, Path] = path
        if found["file"]:
            source = (own[date].files() if date in own else {}) | {found["file"]: path}
        name, time = single_spaced(found["name"]), _time(date)
        order = (time - datetime.min).total_seconds() if time else None
        who = (Person(name),), "brightspace", found["user"]
        own[date] = Handin(name, source, *who, order=order, submitted=time)
    return [
        latest_attempt(sorted(own.items(), key=lambda attempt: attempt[1].order or 0))
        for own in attempts.values()
    ]


def _time(date: str) -> datetime | None:
    """English only. `strptime` would follow this machine's language."""
    if not (found := _DATE.fullmatch(date.lower())):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    try:
        day, month = int(found["before"] or found["after"] or 0), _MONTHS.index(found["month"]) + 1
        return datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    except ValueError:
        return None
