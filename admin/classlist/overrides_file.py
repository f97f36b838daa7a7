"""The rows of the overrides file, whom each names, and the commands that they mend."""

from collections.abc import Callable, Mapping
from pathlib import Path

from referee.admin.classlist.directory import Directory
from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import Class, Student
from referee.engine.files.csv_file import CsvRow, read_csv
from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.files.text import folded
from referee.proxy.intake import Override

_TITLES = {
    "student": ("student", "name", "team"),
    "check": ("check",),
    "points": ("points", "score"),
    "extension": ("extension",),
    "reason": ("reason",),
    **{key: (key,) for key in Override._fields},
}


class StudentFinder:
    """Finds students by whatever an instructor may call them."""

    def __init__(self, group: Class) -> None:
        self._students = group.students
        people, names = [s.person for s in group.students], [[s.name] for s in group.students]
        self._directory = Directory(people, names)
        self._work = [handin.name for handin in group.handins]

    def named(self, who: str) -> list[Student]:
        """One student, a team, or everyone whose submission has this name."""
        found = [self._students[place] for place in self._directory.named(who)]
        work = [at for at, name in enumerate(self._work) if name.casefold() == who.casefold()]
        if not found and len(work) == 1:
            found = [student for student in self._students if student.handin == work[0]]
        if not found:
            hint = suggest(who, [student.name for student in self._students])
            raise InputError(f"'{excerpt(who)}' is not exactly one student or team; {hint}")
        return found


def students_named(group: Class, who: str) -> list[Student]:
    return StudentFinder(group).named(who)


def each_row(
    path: Path,
    group: Class,
    apply: Callable[[CsvRow, Student], None],
    only: Callable[[CsvRow], object] = bool,
) -> None:
    table, finder = read_csv(path, _TITLES, ["student"]), StudentFinder(group)
    for row in filter(only, table.rows()):
        try:
            if not (who := row.cells["student"]):
                raise InputError("this row names nobody; give each row its 'student'")
            for student in finder.named(who):
                apply(row, student)
        except InputError as error:
            raise table.source.error(error.message, row.line) from None


def build_keys(row: CsvRow) -> dict[str, str]:
    return {key: row.cells[key] for key in Override._fields if row.cells.get(key)}


def with_bot_overrides(path: Path, group: Class, admins: Mapping[str, str] | None = None) -> Class:
    """The class, with the file's `run`, `build` and `connect` on its submissions.

    Beside a check of `admins`, `run` replaces that check's command for the student's admin.
    Without `admins` any check may be one, so `run` beside it is ignored.
    """
    handins = list(group.handins)

    def apply(row: CsvRow, student: Student) -> None:
        if student.handin is None:
            raise InputError(f"no submission is known to be that of '{excerpt(student.name)}'")
        handins[student.handin] = _overridden(handins[student.handin], row, admins)

    each_row(path, group, apply, only=build_keys)
    return group._replace(handins=handins)


def _overridden(handin: Handin, row: CsvRow, admins: Mapping[str, str] | None) -> Handin:
    given, check = build_keys(row), row.cells.get("check", "").casefold()
    if "connect" in given:
        if folded(given["connect"]) not in ("stdio", "tcp"):
            raise InputError(f"'connect' is stdio or tcp, not '{excerpt(given['connect'])}'")
        given["connect"] = folded(given["connect"])
    if admins is None and check:
        given.pop("run", None)
    elif "run" in given and admins and check in admins:
        handin = handin._replace(commands={**handin.commands, admins[check]: given.pop("run")})
    notes = [f"the staff set `{key}` to `{value}`" for key, value in given.items()]
    return handin._replace(
        override=handin.override._replace(**given),
        notes=tuple(dict.fromkeys((*handin.notes, *notes))),
    )
