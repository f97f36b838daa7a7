"""Gives each submission to its students. A doubtful match is no match, and is listed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from filecmp import cmp as same_file
from typing import NamedTuple

from referee.admin.classlist.claims import Claim, find_claims
from referee.admin.classlist.directory import IDS
from referee.admin.classlist.doubts import doubts
from referee.admin.classlist.handin import Handin, Hold, Person
from referee.admin.classlist.roster import Roster
from referee.engine.files.text import folded
from referee.engine.files.writing import unused_name
from referee.proxy.intake.names import is_document


class Student(NamedTuple):
    """One row of the grades."""

    name: str  # Unique in the class.
    person: Person
    handin: int | None  # Its place among the class's submissions.
    matched: bool = True  # False for work that the roster gives to nobody.
    doubt: str = ""  # Why they may have handed in, although no work is known to be theirs.
    hold: Hold | None = None


class Class(NamedTuple):
    students: Sequence[Student]
    handins: Sequence[Handin]
    notices: Sequence[str]
    roster: Roster = Roster()


def join(
    handins: Sequence[Handin], roster: Sequence[Person], documents: Sequence[str] = ()
) -> Class:
    """`documents` are the names of files in the download that are no submission."""
    group = _by_roster(handins, roster, documents) if roster else _as_given(handins)
    used = sorted({student.handin for student in group.students if student.handin is not None})
    kept, students = [group.handins[place] for place in used], list(group.students)
    places = {old: new for new, old in enumerate(used)}
    for at, student in enumerate(students):
        if student.handin is not None:
            place = places[student.handin]
            students[at] = student._replace(handin=place)
            if overdue := student.person.overdue:
                kept[place] = kept[place]._replace(overdue=overdue)
    group = Class(told_apart(students), kept, group.notices)
    return group._replace(notices=[*group.notices, *_notices(group)])


def _as_given(handins: Sequence[Handin]) -> Class:
    students = [
        Student(person.name, person, place)
        for place, handin in enumerate(handins)
        for person in handin.people or [Person(handin.name)]
    ]
    return Class(students, handins, [])


def _by_roster(
    handins: Sequence[Handin], roster: Sequence[Person], documents: Sequence[str]
) -> Class:
    claims, people = find_claims(handins, roster), without_default_group(handins, roster)
    offers: dict[int, list[int]] = defaultdict(list)  # By student, the work that names them.
    strangers = []
    for place, own in enumerate(claims):
        for claim in own:
            for owner in claim.owners:
                offers[owner].append(place)
                people[owner] = _filled(people[owner], claim)
            if not claim.owners:
                strangers.append(Student(claim.person.name, claim.person, place, matched=False))
    teams = defaultdict(list)
    for at, person in enumerate(people):
        teams[person.team.casefold() or at].append(at)
    chosen: dict[int, int] = {}
    undecided: set[int] = set()
    notices: list[str] = []
    for members in teams.values():
        who = people[members[0]].team or people[members[0]].name
        choice = _choose(who, {member: offers[member] for member in members}, handins)
        chosen |= choice.by_member
        undecided |= set(members) - choice.by_member.keys() if choice.notices else set()
        strangers += [_set_aside(handins[place], place) for place in choice.set_aside]
        notices += choice.notices
    absent = [at for at in range(len(people)) if at not in chosen]
    doubt = doubts(handins, claims, people, absent, undecided, documents)
    students = [
        Student(person.name, person, chosen.get(at), doubt=doubt.get(at, ""))
        for at, person in enumerate(people)
    ]
    handins = [
        handin._replace(by_group=any(claim.by_group for claim in own))
        for handin, own in zip(handins, claims, strict=True)
    ]
    return Class(students + strangers, handins, notices)


class _Choice(NamedTuple):
    by_member: Mapping[int, int]
    notices: Sequence[str] = ()
    set_aside: Sequence[int] = ()  # Graded, but as nobody's.


def _choose(who: str, offers: Mapping[int, Sequence[int]], handins: Sequence[Handin]) -> _Choice:
    """The work that counts for each member of one team, or for one student alone."""
    offered = sorted({place for own in offers.values() for place in own})
    if len(offered) < 2:
        return _Choice({member: place for member in offers for place in offered})
    story = f"{who} handed in {', '.join(handins[place].name for place in offered)}"
    work = [place for place in offered if not all(map(is_document, handins[place].files()))]
    if len(work) == 1:
        notice = f"{story}. Only {handins[work[0]].name} holds more than documents, so it counts."
        return _Choice(dict.fromkeys(offers, work[0]), [notice])
    if all(handins[place].order is not None for place in offered):
        latest = max(work or offered, key=lambda place: handins[place].order or 0)
        notice = f"{story}. The latest counts: {handins[latest].name}"
        return _Choice(dict.fromkeys(offers, latest), [notice])
    if _are_copies([handins[place] for place in offered]):
        return _Choice(dict.fromkeys(offers, offered[0]))
    by_member = {member: own[0] for member, own in offers.items() if len(set(own)) == 1}
    notice = f"{story}, in an unknown order. Remove those that should not count."
    return _Choice(by_member, [notice], sorted(set(offered) - set(by_member.values())))


def without_default_group(handins: Sequence[Handin], roster: Sequence[Person]) -> list[Person]:
    """Moodle's worksheet gives it as the group of all who have none, and they are no team."""
    default = {folded(h.name) for h in handins if h.system == "moodle" and not h.number}
    default.add("defaultgroup")
    return [p._replace(team="") if folded(p.team) in default else p for p in roster]


def _filled(person: Person, claim: Claim) -> Person:
    """With the ids that the download adds. Those beside a group's name may be another's."""
    if len(claim.owners) > 1 or (claim.by_group and not claim.by_id):
        return person
    fields = *IDS, "login", "record"
    if claim.person.participant and not (person.record or claim.person.record):
        person = person._replace(record=f"Participant {claim.person.participant}")
    return person._replace(**{f: getattr(person, f) or getattr(claim.person, f) for f in fields})


def _are_copies(handins: Sequence[Handin]) -> bool:
    """Moodle before 4.1 gives each member a copy of the team's work."""
    first, *others = (handin.files() for handin in handins)
    return all(
        other.keys() == first.keys()
        and all(same_file(path, other[name], shallow=False) for name, path in first.items())
        for other in others
    )


def _set_aside(handin: Handin, place: int) -> Student:
    return Student(handin.name, Person(handin.name), place, matched=False)


def told_apart(students: Sequence[Student]) -> list[Student]:
    """Namesakes get an id after their name."""
    uses, taken, result = Counter(student.name for student in students), set[str](), []
    for student in students:
        name = student.name
        ids = filter(None, (getattr(student.person, field) for field in (*IDS, "login")))
        if uses[name] > 1 and (detail := next(ids, None)):
            name = f"{name} ({detail})"
        taken.add(name := unused_name(name, taken, "{} ({})"))
        result.append(student._replace(name=name))
    return result


def _notices(group: Class) -> Iterator[str]:
    lists, doubted = defaultdict(list), defaultdict(list)
    uses = Counter(handin.name for handin in group.handins)
    for student in group.students:
        if student.doubt:
            doubted[student.doubt].append(student.name)
        elif student.handin is None:
            lists["Handed in nothing"].append(student.name)
        elif not student.matched:
            handin = group.handins[student.handin]
            name = handin.label if uses[handin.name] > 1 else handin.name
            lists["Matched nobody on the roster, or more than one"].append(name)
        elif student.person.state == "draft":
            lists["Only a draft, which is used although it was not submitted"].append(student.name)
        elif student.person.state == "none":
            lists["Has files, but no submission in the worksheet"].append(student.name)
    yield from (f"{title}: {'; '.join(dict.fromkeys(names))}" for title, names in lists.items())
    yield from (f"May have handed in: {'; '.join(names)}. {why}" for why, names in doubted.items())
    for handin in group.handins:
        yield from (f"{handin.name}: left out {file}" for file in handin.left_out)
