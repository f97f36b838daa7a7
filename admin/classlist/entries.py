"""The class list: a download and a roster, read as one entry for each piece of work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.downloads import open_download
from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import Class, Student, join
from referee.admin.classlist.roster import read_roster
from referee.engine.files.writing import unused_name
from referee.proxy.intake.unpacking.files import MAX_BYTES


class Entry(NamedTuple):
    """One piece of work that counts, with everyone whose it is."""

    name: str  # Its team's, or else its authors'. Unique in the class.
    handin: Handin
    members: tuple[Student, ...]


@contextmanager
def open_class_list(
    download: Path,
    roster: Path | None = None,
    skip: Iterable[Path | None] = (),
    bots_keep_names: bool = False,
    max_size: int = MAX_BYTES,
) -> Iterator[Class]:
    """The files last as long as the block. `skip` are our own files, should they lie there.

    With `bots_keep_names` and no roster, a folder that is no course system's download is a folder
    of bots: each is an entry under its own name, and `ada (2)` is no second attempt of `ada`.
    """
    people = read_roster(roster) if roster else []
    ours = [path for path in (roster, *skip) if path]
    with open_download(download, people, ours, bots_keep_names and not people, max_size) as opened:
        group = join(opened.handins, people)
        ignored = [f"Not taken for a submission: {'; '.join(opened.ignored)}"]
        yield group._replace(notices=[*group.notices, *(ignored if opened.ignored else [])])


def entries(group: Class) -> list[Entry]:
    """In the order of `group.handins`."""
    members: list[list[Student]] = [[] for _ in group.handins]
    for student in group.students:
        if student.handin is not None:
            members[student.handin].append(student)
    found: dict[str, Entry] = {}
    for handin, own in zip(group.handins, members, strict=True):
        team = own[0].person.team
        whole_team = team and own == [s for s in group.students if _in_team(s, team)]
        name = team if whole_team else " & ".join(student.name for student in own)
        name = unused_name(name, found, "{} ({})")
        found[name] = Entry(name, handin, tuple(own))
    return list(found.values())


def _in_team(student: Student, team: str) -> bool:
    return student.person.team.casefold() == team.casefold()
