"""Grades on the terminal, and the arguments that the grading commands share."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from referee.cli.output import print_table, say, warn
from referee.engine.files.errors import excerpt

if TYPE_CHECKING:
    from referee.admin.grading.gradebook.grades import Grade, Gradebook

RubricFile = Annotated[Path, Argument(metavar="RUBRIC.yml", help="The checks and their points.")]
Submissions = Annotated[
    Path, Argument(metavar="SUBMISSIONS", help="A folder of them, or a bulk download's zip.")
]
Roster = Annotated[Path | None, Option(metavar="FILE.csv", help="The students, and any teams.")]
Sandbox = Annotated[str | None, Option(help="auto, bwrap, landlock or none.")]

_MOST_COLUMNS = 8


def show_class(book: "Gradebook", out: Path) -> None:
    from referee.admin.grading.marks import interval_text
    from referee.admin.grading.similarity.pairs import PAGE

    checks = book.rubric.checks if len(book.rubric.checks) <= _MOST_COLUMNS else []
    luck = [">95% interval"] if any(grade.interval for grade in book.grades) else []
    titles = [f">{check.name}{' (hidden)' if check.hidden else ''}" for check in checks]
    headers = "Name", f">Total of {book.rubric.points:g}", *luck, *titles, ""
    rows = []
    for grade in book.grades:
        interval = [interval_text(grade.interval) if grade.interval else "" for _ in luck]
        scores = [score_text(mark.score) for mark in grade.marks[: len(checks)]]
        rows.append((grade.name, score_text(grade.total), *interval, *scores, _flags(grade)))
    say()
    print_table(headers, rows)
    zeros = [g for g in book.grades if g.work and g.total == 0 and not g.settled]
    _section("No points:", [f"{g.name}: {excerpt(g.marks[0].summary, 200)}" for g in zeros])
    _section("To look at:", book.notices)
    leads = [f"{pair.share:.0%}  {' and '.join(pair.names)}" for pair in book.similarity.leads()]
    _section(f"Shared code, which changes no mark. Side by side in {out / PAGE}:", leads)
    if book.changes is not None:
        _section("Changed since the last run:", book.changes or ["Nobody's marks."])
    say(f"\nGrades: {out / 'grades.csv'}\nFeedback: {out / 'feedback'}")


def show_one(book: "Gradebook") -> None:
    from referee.admin.grading.exports.results import mark_text
    from referee.admin.grading.marks import interval_text, told_once

    (grade,), checks = book.grades, book.rubric.checks
    for check, mark in zip(checks, told_once((c.name for c in checks), grade.marks), strict=True):
        say(f"\n{check.name}: {score_text(mark.score)} of {check.points:g}")
        say("\n".join(f"  {line}".rstrip() for line in mark_text(mark).split("\n")))
    _section("How the files were read:", grade.work.notes() if grade.work else ())
    _section("Not in the total:", book.rubric.skipped)
    luck = f" (95% interval {interval_text(grade.interval)})" if grade.interval else ""
    say(f"\nTotal: {score_text(grade.total)} of {book.rubric.points:g}{luck}")


def fail_if_ungraded(book: "Gradebook") -> None:
    if not (causes := book.ungraded()):
        return
    count = len({name for names in causes.values() for name in names})
    warn(f"{count} of {len(book.grades)} are ungraded, not zero.")
    for cause, names in causes.items():
        warn(f"  {'; '.join(names)}: {cause}")
    warn("Once that is settled, the same command finishes them.")
    raise Exit(3)


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say("\n  ".join([f"\n{title}", *lines]))


def score_text(score: float | None) -> str:
    return "?" if score is None else f"{score:g}"


def _flags(grade: "Grade") -> str:
    overridden = grade.settled or grade.mended_for or grade.check_overrides()
    flags = {
        grade.status: grade.status != "graded",
        "late": grade.penalty,
        "extension": grade.extended_for,
        "override": overridden,
        "identical": grade.identical_to,
        "draft": grade.work and grade.student.person.state == "draft",
        "unmatched": not grade.student.matched,
    }
    return ", ".join(flag for flag, applies in flags.items() if applies)
