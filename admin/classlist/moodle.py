"""Moodle's bulk download: `Full Name_participant_assignsubmission_file_`, as folders or flat."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from referee.admin.classlist.handin import Handin, Person
from referee.engine.files.text import single_spaced

_ENTRY = re.compile(r"(.*?)_(\d+)_assignsubmission_([a-z]+)(?:_(.*))?", re.DOTALL)


def is_moodle_entry(path: Path) -> bool:
    return bool(_ENTRY.fullmatch(path.name))


def read_moodle(paths: Sequence[Path]) -> list[Handin]:
    entries: dict[tuple[str, str], dict[str, Path]] = defaultdict(dict)
    for path in paths:
        found = _ENTRY.fullmatch(path.name)
        assert found
        name, participant, plugin, file = found.groups()
        files = entries[name, participant]
        if plugin == "file":
            files[file or ""] = path
    return [_handin(*who, files) for who, files in entries.items()]


def _handin(written: str, participant: str, entries: dict[str, Path]) -> Handin:
    name = single_spaced(written)
    if name in ("", "Participant"):
        name = f"Participant {participant}"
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
    return Handin(name, source, (Person(name, participant=participant),), "moodle", problem=problem)
