"""From marks to grades: overrides and lateness."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from referee.admin.classlist.join import Class, Student
from referee.admin.classlist.roster import Roster
from referee.admin.classlist.systems import ladder
from referee.admin.grading.gradebook.overrides import BY_THE_STAFF, MANUAL, Overrides, SetPoints
from referee.admin.grading.late import Penalty
from referee.admin.grading.marks import Mark, earned_interval, points_earned
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.similarity.results import Similarity
from referee.admin.grading.work import Work

GRADED, UNGRADED, MISSING, EXCUSED = "graded", "ungraded", "missing", "excused"

_ABSENT = Mark(0.0, "Nothing was handed in.")
_UNSEEN = Mark(None, "Not graded yet: no work is known to be this student's.")


class Grade(NamedTuple):
    student: Student
    work: Work | None
    marks: Sequence[Mark]  # In the rubric's order.
    penalty: Penalty | None = None
    settled: SetPoints | None = None  # A total that the instructor set.
    identical_to: Sequence[str] = ()
    extended_for: str = ""
    mended_for: str = ""
    judged: Sequence[Mark] = ()  # The marks before any override.

    @property
    def name(self) -> str:
        return self.student.name

    @property
    def total(self) -> float | None:
        if self.settled:
            return self.settled.points
        if (earned := points_earned(self.marks)) is None:
            return None
        return round(earned * (1 - (self.penalty.share if self.penalty else 0)), 2)

    @property
    def interval(self) -> tuple[float, float] | None:
        """The total's 95% interval, if chance had a part in it."""
        if self.settled or not (earned := earned_interval(self.marks)):
            return None
        kept = 1 - (self.penalty.share if self.penalty else 0)
        return round(earned[0] * kept, 2), round(earned[1] * kept, 2)

    @property
    def status(self) -> str:
        if self.total is None:
            return EXCUSED if self.settled else UNGRADED
        return GRADED if self.work or self.settled else MISSING

    def check_overrides(self) -> list[str]:
        return [m.override for m in self.marks if m.override and m.override != BY_THE_STAFF]

    def remarks(self) -> list[str]:
        """For the instructor: these may name other students and hidden checks."""
        failures = [mark.summary for mark in self.marks if mark.score is None]
        remarks = [
            *(mark.summary for mark in self.marks[:1] if mark.score == 0 and self.work),
            *failures,
            *([self.penalty.reason] if self.penalty else []),
            *([f"Extension: {self.extended_for}"] if self.extended_for else []),
            *([f"Command set: {self.mended_for}"] if self.mended_for else []),
            *(f"Override: {reason}" for reason in self.check_overrides()),
            *([f"Override: {self.settled.reason}"] if self.settled else []),
            *([f"Identical to {'; '.join(self.identical_to)}."] if self.identical_to else []),
            *([self.student.doubt] if self.student.doubt else []),
            *(["A draft."] if self.work and self.student.person.state == "draft" else []),
            *(f"Left out {file}." for file in (self.work.handin.left_out if self.work else ())),
            *([] if self.student.matched else ["Not matched to the roster."]),
        ]
        return list(dict.fromkeys(remarks))


class Gradebook(NamedTuple):
    rubric: Rubric
    grades: Sequence[Grade]
    notices: Sequence[str] = ()
    changes: Sequence[str] | None = None  # None on a first run.
    jobs_run: int = 0
    roster: Roster = Roster()
    changed_at: Mapping[str, str] = {}  # By student: when a regrade last changed the total.
    starved: int = 0  # Matches in which the host took much of the thinking time.
    similarity: Similarity = Similarity()

    def ungraded(self) -> dict[str, list[str]]:
        """The names of those who have no total, by each cause."""
        names: dict[str, list[str]] = defaultdict(list)
        for grade in self.grades:
            if grade.status == UNGRADED:
                for cause in dict.fromkeys(self._causes(grade)):
                    names[cause].append(grade.name)
        return names

    def _causes(self, grade: Grade) -> Iterator[str]:
        if hold := grade.student.hold:
            yield f"{hold.reason}. {hold.cure}"
            return
        if not grade.work:
            yield "may have handed in, as listed. If not, give a total of 0 in the overrides file."
            return
        for check, mark in zip(self.rubric.checks, grade.marks, strict=True):
            if mark.score is not None:
                continue
            if check.options.kind == MANUAL:
                yield f"give points for '{check.name}' in the overrides file."
            elif (guess := grade.work.handin.guess) and mark.summary.startswith(guess):
                cure = "Leave only the right files in the download"
                if grade.work.handin.system == ladder.SYSTEM:
                    cure = "Say how to build or run it"
                yield f"{guess} That did not work. {cure}, or give a total in the overrides file."
            else:
                yield mark.summary

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.rubric.title,
            "points": self.rubric.points,
            "sandbox": self.rubric.course.builder.tier,
            "jobs_run": self.jobs_run,
            "starved": self.starved,
            "grades": [self._grade_json(grade) for grade in self.grades],
            "notices": list(self.notices),
            "changes": list(self.changes or ()),
            "similar": [
                {"names": list(names), "share": share} for names, share in self.similarity.leads()
            ],
        }

    def _grade_json(self, grade: Grade) -> dict[str, Any]:
        checks = [
            {
                "name": check.name,
                "kind": check.options.kind,
                "score": mark.score,
                "points": check.points,
                "hidden": check.hidden,
                "summary": mark.summary,
                "override": mark.override,
                **_bounds("score", mark.luck),
            }
            for check, mark in zip(self.rubric.checks, grade.marks, strict=True)
        ]
        return {
            "name": grade.name,
            "total": grade.total,
            **_bounds("total", grade.interval),
            "status": grade.status,
            "submission": grade.work and grade.work.handin.name,
            "late_penalty": round(grade.penalty.share, 6) if grade.penalty else 0,
            "identical_to": list(grade.identical_to),
            "checks": checks,
        }

    def record(self) -> dict[str, Any]:
        """What is stored, for the next run to compare with."""
        names = [check.name for check in self.rubric.checks]
        return {
            grade.name: {
                "total": grade.total,
                "checks": {n: mark.score for n, mark in zip(names, grade.marks, strict=True)},
            }
            for grade in self.grades
        }


def _bounds(name: str, interval: tuple[float, float] | None) -> dict[str, float | None]:
    return dict(zip((f"{name}_low", f"{name}_high"), interval or (None, None), strict=True))


def assemble(
    rubric: Rubric,
    students: Class,
    works: Sequence[Work],
    marks: Sequence[Sequence[Mark]],
    overrides: Mapping[str, Overrides],
) -> list[Grade]:
    """`works` and `marks` go by submission."""
    twins, names, grades = _identical(works), [check.name for check in rubric.checks], []
    for student in students.students:
        own, place = overrides.get(student.name, Overrides()), student.handin
        grade = Grade(student, None, [_without_work(student)] * len(rubric.checks))
        if place is not None:
            work = works[place]
            penalty = rubric.late and rubric.late.penalty(work.handin, own.extension)
            judged = _unless_guessed(marks[place], work.handin.guess)
            grade = Grade(student, work, judged, penalty, identical_to=twins[place])
        final = [own.applied(*each) for each in zip(names, grade.marks, strict=True)]
        grade = grade._replace(extended_for=own.extended_for, mended_for=own.mended_for)
        grades.append(grade._replace(marks=final, judged=grade.marks, settled=own.total))
    return grades


def _without_work(student: Student) -> Mark:
    if student.hold:
        return Mark(None, f"Not graded yet: {student.hold.reason}.")
    return _UNSEEN if student.doubt else _ABSENT


def _unless_guessed(marks: Sequence[Mark], guess: str) -> Sequence[Mark]:
    """Work that gets nowhere may do so only because we took the wrong files."""
    if not guess or not (points_earned(marks) == 0 or any(mark.untested for mark in marks)):
        return marks
    return [
        mark._replace(score=None, summary=f"{guess} Then: {mark.summary}")
        if mark.score == 0
        else mark
        for mark in marks
    ]


def identical_groups(works: Sequence[Work]) -> list[list[int]]:
    by_digest = defaultdict(list)
    for place, work in enumerate(works):
        if work.submission and work.submission.folder:
            by_digest[work.submission.digest].append(place)
    return [group for group in by_digest.values() if len(group) > 1]


def _identical(works: Sequence[Work]) -> dict[int, list[str]]:
    twins: dict[int, list[str]] = defaultdict(list)
    for group in identical_groups(works):
        for place in group:
            twins[place] = [works[other].handin.name for other in group if other != place]
    return twins
