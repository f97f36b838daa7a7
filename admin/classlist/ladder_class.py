"""Gives each team's work on a ladder to its students."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.join import Class, Student, told_apart
from referee.admin.classlist.systems.ladder import NOT_ENROLLED, LadderTeam, members


def ladder_class(teams: Sequence[LadderTeam], roster: Sequence[Person] = ()) -> Class:
    """`roster` is one that was given beside the ladder's own."""
    handins, places = list[Handin](), dict[int, int]()
    for at, team in enumerate(teams):
        if team.handin:
            places[at] = len(handins)
            handins.append(team.handin)
    students = []
    for person, own, matched in members(teams, roster):
        place, hold = (None, NOT_ENROLLED) if own is None else (places.get(own), teams[own].hold)
        state = person._replace(state="")  # A worksheet's is about what came through Moodle.
        students.append(Student(person.name, state, place, matched, hold=hold))
    students = told_apart(students)
    return Class(students, handins, list(_notices(students)))


def _notices(students: Sequence[Student]) -> Iterator[str]:
    lists = defaultdict(list)
    for student in students:
        if student.hold:
            lists[f"Left out, as {student.hold.reason}"].append(student.name)
        elif student.handin is None:
            lists["No accepted version on the ladder"].append(student.name)
        if not student.matched:
            lists["On the ladder, but not found on the roster"].append(student.name)
    yield from (f"{title}: {'; '.join(names)}" for title, names in lists.items())
