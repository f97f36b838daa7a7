"""Moodle's bulk download: `Full Name_number_assignsubmission_file_`, as folders or flat."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from referee.admin.classlist.directory import GROUP_WORDS
from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.worksheet import is_blind
from referee.engine.files.text import single_spaced

# The number is a participant's or a group's. Those who are in no group share an entry without one.
_ENTRY = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)
_OF_A_GROUP = re.compile(
    rf"\b(?:{'|'.join(GROUP_WORDS)}|gr(?:upp|oep)|équip|(?:and|pair|squad)\b)|^(?:the|les|los) |&",
    re.IGNORECASE,
)
_FULL_NAME = re.compile(r"[^\W\d_][^\d!?+#]*[ _][^\d!?+#]+")
_WITH_FULL_NAMES = 0.9  # Of a class. Some people have only one name.


def is_moodle_entry(path: Path) -> bool:
    return bool(_ENTRY.fullmatch(path.name))


def read_moodle(paths: Sequence[Path], roster: Sequence[Person]) -> list[Handin]:
    files: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    others = defaultdict(list)
    for path in paths:
        found = _ENTRY.fullmatch(path.name)
        assert found
        name, number, plugin, file = found.groups("")
        own = files[name, number]
        if plugin == "file":
            own[file] = path
        else:
            others[name, number].append(f"{path.name}, which is no uploaded file")
    # Folders that end in `_` are from before 4.1, when a team's too had a person's number.
    old = all(path.name.endswith("_") and _has_full_name(path.name) for path in paths)
    of_people = old or (not roster and _are_people(files))
    return [
        _handin(*who, own, of_people)._replace(left_out=tuple(others[who]))
        for who, own in files.items()
    ]


def _are_people(entries: Collection[tuple[str, str]]) -> bool:
    """An assignment is for groups or it is not, so any sign of a group speaks for all."""
    names = [single_spaced(name) for name, _ in entries]
    return (
        all(number and not _OF_A_GROUP.search(name) for name, number in entries)
        and sum(bool(_FULL_NAME.fullmatch(n)) for n in names) >= _WITH_FULL_NAMES * len(names)
        and 2 * sum(name.endswith("s") for name in names) <= len(names) - 1  # Red Kites.
        and len({name.partition(" ")[0] for name in names}) >= min(2, len(names))  # Lab A, Lab B.
    )


def _has_full_name(entry: str) -> bool:
    return bool(re.match(r".+[ _]\D{2,}_\d+_assignsubmission", entry))


def _handin(written: str, number: str, entries: dict[str, Path], is_person: bool) -> Handin:
    name = single_spaced(written)
    if name in ("", "Participant"):
        name = f"Participant {number}"
    record = f"Participant {number}" if is_person or is_blind(name) else ""
    source: Path | dict[str, Path] = entries
    if len(entries) == 1 and (only := next(iter(entries.values()))).is_dir():
        source = only
    elif any(path.is_dir() for path in entries.values()):
        source = {
            Path(own, inner.relative_to(path)).as_posix(): inner
            for own, path in entries.items()
            for inner in (path, *path.rglob("*"))
            if inner.is_file() and not inner.is_symlink()
        }
    problem = None if entries else "online text was handed in, and no file"
    person = Person(name, participant=number, record=record)
    return Handin(name, source, (person,), "moodle", number, problem=problem)
