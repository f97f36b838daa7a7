"""Canvas's bulk download: flat files named `lastfirst_[LATE_]user_attachment_file`.

A group's files have the group's name, and the id of one member.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.directory import GROUP_WORDS, Directory
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.systems.canvas_renames import restore_names

_AFTER_NAME = re.compile(
    r"(?P<late>LATE_)?(?:anon_(?P<anonymous>[^_]+)|(?P<user>\d+))_"
    r"(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)",
    re.IGNORECASE | re.DOTALL,
)
_LEAST_ATTACHMENT = 100  # A smaller number is likelier to be part of a name.
_DECISIVE = 3  # How many of a reading's merits settle it by themselves.


class _Reading(NamedTuple):
    """One way to read a file's name. Both a group's name and a file's own may hold numbers."""

    attachment: int
    name: str
    user: str
    late: bool
    file: str
    entry: str  # `text` or `link`, in place of a file.
    path: Path
    sure: bool = True  # Of `user`.


def is_canvas_file(path: Path) -> bool:
    return bool(_readings(path)) and path.is_file()


def has_real_ids(paths: Sequence[Path]) -> bool:
    """False for bots with names such as `mcts_100_2_fast.py` and `mcts_200_2_fast.py`."""
    files = [each for each in _read_names(paths, ()) if each.file]
    small = (
        each.attachment < min(_LEAST_ATTACHMENT, int(each.user)) for each in files if each.user
    )
    return len({each.attachment for each in files}) == len(files) and not any(small)


def read_canvas(paths: Sequence[Path], roster: Sequence[Person]) -> list[Handin]:
    by_user = defaultdict(list)
    for each in _read_names(paths, roster):
        by_user[each.user if each.sure and each.user else (each.name, each.user)].append(each)
    return [_handin(sorted(files)) for files in by_user.values()]


def _readings(path: Path) -> list[_Reading]:
    starts = [0, *(found.end() for found in re.finditer("_", path.name))]
    readings: list[_Reading] = []
    chosen = len(path.name)  # From here on the student chose the text, so it holds nobody's id.
    for start in starts:
        if start >= chosen:
            break
        if found := _AFTER_NAME.fullmatch(path.name, start):
            anonymous, name = found["anonymous"], path.name[:start].removesuffix("_")
            if found["late"] == "late_" and not name:  # Somebody's name, since Canvas writes LATE.
                continue
            who = (
                f"anon_{anonymous}" if anonymous else name,
                found["user"] or "",
                bool(found["late"]),
            )
            what = found["file"] or "", found["entry"] or "", path
            reading = _Reading(int(found["attachment"] or 0), *who, *what)
            if not readings and (found["late"] or anonymous):
                return [reading]
            if found["late"] == "LATE_" and "." not in name:
                return [reading]
            readings.append(reading)
            if reading.attachment >= _LEAST_ATTACHMENT:
                chosen = min(chosen, found.start("file"))
    return readings


def _read_names(paths: Sequence[Path], roster: Sequence[Person]) -> list[_Reading]:
    """The best reading of each. Where two are as good, the id is not to be trusted."""
    options, directory = [_readings(path) for path in paths], Directory(roster)
    plain = [readings[0] for readings in options if len(readings) == 1]
    known, digits = {(r.name, r.user) for r in plain}, {len(str(r.attachment)) for r in plain}
    uses = Counter(r.attachment for readings in options for r in readings)

    def merit(reading: _Reading) -> tuple[bool, ...]:
        name, user = reading.name, reading.user
        found = directory.with_id("canvas_id", user) or directory.with_id("student_id", user)
        return (
            any(directory.is_name_of(name, at) or at in directory.team(name) for at in found),
            (name, user) in known,
            bool(re.fullmatch(r"\w+", name)) and not user.startswith("0"),
            bool(found),
            name not in GROUP_WORDS,
            bool(reading.entry) or uses[reading.attachment] == 1,
            len(str(reading.attachment)) in digits,
            reading.attachment > int(user or 0),
        )

    return [_best(readings, [merit(each) for each in readings]) for readings in options]


def _best(readings: Sequence[_Reading], merits: Sequence[tuple[bool, ...]]) -> _Reading:
    best = max(merits)
    rivals = [each for each in merits if each[:_DECISIVE] == best[:_DECISIVE]]
    # The lesser merits must all point one way: a dropped student is on no roster.
    beaten = all(all(map(bool.__ge__, best, each)) for each in rivals) and rivals.count(best) == 1
    return readings[merits.index(best)]._replace(sure=beaten)


def _handin(files: Sequence[_Reading]) -> Handin:
    """`files` are in the order of their upload."""
    last = files[-1]
    name, user = last.name or last.user, last.user if last.sure else ""
    handin = Handin(name, {}, (Person(name, canvas_id=user),), "canvas", user, late=last.late)
    uploads = [each for each in files if each.file]
    if not uploads:
        return handin._replace(problem=f"a {last.entry} was handed in, and no file")
    handin = restore_names(handin, [(each.file, each.path) for each in uploads])
    entries = (f"{each.path.name}, which is no uploaded file" for each in files if each.entry)
    # Canvas may show feedback under the attachment's own name, so a zip is answered by a zip.
    answered = next((each for each in uploads if each.file.lower().endswith(".zip")), None)
    return handin._replace(
        return_name=_return_name(answered or last, answered.file if answered else "feedback.html"),
        order=last.attachment,
        left_out=(*handin.left_out, *entries),
    )


def _return_name(upload: _Reading, file: str) -> str:
    """Canvas takes the first two numbers in it for the ids, so a group's name must have none."""
    stem = upload.path.name.removesuffix(upload.file)
    if upload.user and upload.sure and any(part.isdigit() for part in upload.name.split("_")):
        stem = f"group{upload.name.replace('_', '')}{stem.removeprefix(upload.name)}"
    return stem + file
