"""The class list: a download and a roster, read as one entry for each piece of work."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from referee.admin.classlist.downloads import open_download
from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import Class, Student, join
from referee.admin.classlist.roster import Roster, read_roster
from referee.admin.classlist.worksheet import is_blind
from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.writing import unused_name
from referee.proxy.intake.unpacking.files import MAX_BYTES

_FEW = 0.2  # Of the submissions.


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
    listed = read_roster(roster) if roster else Roster()
    ours = [path for path in (roster, *skip) if path]
    as_bots = bots_keep_names and not roster
    with open_download(download, listed.people, ours, as_bots, max_size) as opened:
        group = join(opened.handins, listed.people, opened.ignored)
        if roster and _matches_almost_nobody(group):
            raise InputError(_why_unmatched(group, listed, roster), str(download))
        ignored = [f"Not taken for a submission: {'; '.join(opened.ignored)}"]
        notices = [*group.notices, *(ignored if opened.ignored else [])]
        yield group._replace(notices=notices, roster=listed)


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


def _matches_almost_nobody(group: Class) -> bool:
    """A whole course's download with one section's roster is no such case."""
    listed = [student for student in group.students if student.matched]
    found = [student.handin for student in listed if student.handin is not None]
    return len(set(found)) < _FEW * len(group.handins) and 2 * len(found) < len(listed)


def _why_unmatched(group: Class, roster: Roster, path: Path) -> str:
    places = {student.handin for student in group.students if not student.matched}
    names = [handin.name for place, handin in enumerate(group.handins) if place in places]
    system = group.handins[0].system
    if system == "canvas" and all(name.startswith("anon_") for name in names):
        cure = (
            "Canvas hides whose they are while grading is anonymous. Turn that off, or post the "
            "grades, and download again. Without a roster, they are graded under these names"
        )
    elif system == "moodle" and all(map(is_blind, names)):
        cure = "Blind marking hides whose they are. Use the grading worksheet as the roster"
    elif system == "moodle":
        cure = (
            "Use this assignment's own grading worksheet as the roster: it has the participants' "
            "numbers and their groups"
        )
    else:
        cure = (
            "Check that both are of one class. If these are teams, give the roster a `team` "
            "column; otherwise put each name beside its author in a `submission` column"
        )
    examples = excerpt(names[0]), excerpt(roster.people[0].name)
    return (
        f"{len(names)} of {len(group.handins)} submissions match nobody in {path}. They have names "
        f"like '{examples[0]}', and the roster like '{examples[1]}'. {cure}"
    )
