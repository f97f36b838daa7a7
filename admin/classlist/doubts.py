"""Why a student who seems to have handed in nothing may have handed in after all."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from pathlib import PurePath

from referee.admin.classlist.claims import Claim
from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Handin, Person
from referee.proxy.intake.names import listing

_TEST_STUDENT = "studenttest"  # Canvas's stand-in for a teacher, whom no roster of ours has.


def doubts(
    handins: Sequence[Handin],
    claims: Sequence[Sequence[Claim]],
    people: Sequence[Person],
    absent: Sequence[int],
    undecided: Collection[int],
    documents: Sequence[str],
) -> dict[int, str]:
    """For the staff, by place in `people`: the cause, and what would settle it."""
    directory = Directory(people)
    wrote = {at: name for name in documents for at in _named_in(name, directory)}
    unmatched, in_groups, without_team = [], False, []
    for handin, own in zip(handins, claims, strict=True):
        if not all(claim.owners for claim in own) and handin.name != _TEST_STUDENT:
            unmatched.append(handin.name)
        if not any(claim.stated for claim in own):
            members = [people[at] for claim in own if claim.by_group for at in claim.owners]
            in_groups |= bool(members)
            without_team += [handin.name] if any(not each.team for each in members) else []

    def doubt(at: int) -> str:
        if at in undecided:
            return (
                "Several submissions could be theirs. Remove those that should not count, or name "
                "the one that does in a `submission` column of the roster."
            )
        if unmatched:
            return (
                f"The work of {listing(unmatched)} matched nobody, and may be theirs. Put its "
                "name beside its author in a `submission` column of the roster, add its author "
                f"to the roster, or remove it."
            )
        if without_team:
            return (
                f"The work of {listing(without_team)} is not under its author's name, so it may "
                "be a group's. Add a `team` column to the roster. If it is one student's own, "
                "put its name beside them in a `submission` column."
            )
        if in_groups and not people[at].team:
            return "Work was handed in by groups, and the roster gives them no team."
        if people[at].state == "submitted":
            return (
                "The worksheet says that they submitted, but the download has nothing of theirs. "
                "Download it again, for all groups."
            )
        if at in wrote:
            return f"{listing([wrote[at]])} may be theirs, but is no program."
        return ""

    return {at: doubt(at) for at in absent}


def _named_in(document: str, directory: Directory) -> Iterator[int]:
    """Any run of its words may be the name, as in `HW3 Ada Quill report.pdf`."""
    words = re.split(r"[\s_-]+", PurePath(document).stem)
    for start, end in combinations(range(len(words) + 1), 2):
        yield from directory.named(" ".join(words[start:end]))
