"""A folder, archive or file for each student: GitHub Classroom's clones, or the staff's own."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from referee.admin.classlist.handin import Handin, Person

_ATTEMPT = re.compile(r"(.+?)(?: ?\((\d{1,3})\)|[-_ ]attempt[-_ ]?(\d{1,3}))", re.IGNORECASE)


def read_folders(folder: Path, found: dict[str, Path], roster: Sequence[Person]) -> list[Handin]:
    return _classroom(folder, found, roster) or _latest_attempts(found)


def _classroom(folder: Path, found: dict[str, Path], roster: Sequence[Person]) -> list[Handin]:
    """`PREFIX-USER` folders. Both parts may hold hyphens, so the roster says where to cut."""
    if not found or not all(path.is_dir() for path in found.values()):
        return []
    first = next(iter(found))
    cuts = [first[: hyphen.end()] for hyphen in re.finditer("-", first)]
    prefixes = [cut for cut in cuts if all(name.startswith(cut) for name in found)]
    handles = {text.casefold() for person in roster for text in (person.github, person.team)}
    slug = folder.resolve().name.removesuffix("submissions")

    def merit(prefix: str) -> tuple[int, bool, bool, int]:
        matched = sum(name.removeprefix(prefix).casefold() in handles - {""} for name in found)
        cloned = len(found) > 1 and all((path / ".git").exists() for path in found.values())
        return matched, prefix == slug != "", cloned, len(prefix)

    prefix = max(["", *prefixes], key=merit)
    if not prefix or not any(merit(prefix)[:3]):
        return []
    return [
        Handin(name.removeprefix(prefix) or name, path, system="classroom")
        for name, path in found.items()
    ]


def _latest_attempts(found: dict[str, Path]) -> list[Handin]:
    """`ada`, `ada (2)` and `ada-attempt-3` are attempts by one person."""
    attempts = defaultdict(list)
    for name, path in found.items():
        again = _ATTEMPT.fullmatch(name)
        if again and (again[3] or again[1] in found):
            attempts[again[1]].append((int(again[2] or again[3]), path))
        else:
            attempts[name].append((-1, path))
    handins = []
    for name, tries in attempts.items():
        *earlier, (_, latest) = sorted(tries)
        left_out = tuple(f"{path.name}, an earlier attempt" for _, path in earlier)
        handins.append(Handin(name, latest, left_out=left_out))
    return handins
