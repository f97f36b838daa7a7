"""A test fest."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import grading, print_json, print_table, say, warn
from referee.engine.files.errors import RefereeError, excerpt

if TYPE_CHECKING:
    from referee.admin.grading.exports.fest_files import Fest


_WIDEST_MATRIX = 12


def fest(
    file: grading.RubricFile,
    submissions: grading.Submissions,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    roster: grading.Roster = None,
    overrides: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Commands that you have mended for students.")
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: grading.Sandbox = None,
    as_json: flags.Json = False,
) -> None:
    """Run every student's test cases against every student's admin."""
    from referee.admin.grading.fest import run_fest
    from referee.admin.grading.rubric import read_course_for_class
    from referee.admin.grading.run import Lists
    from referee.admin.series.workers import Workers
    from referee.cli.output.progress import resumable

    course = read_course_for_class(file, {"sandbox": sandbox})
    with resumable() as reporter:
        workers = Workers(jobs, cluster, reporter)
        fest = run_fest(course, submissions, out, Lists(roster, overrides), workers)
    for line in fest.notices:
        warn(line)
    print_json({"fest": fest.rows, "notices": fest.notices}) if as_json else _show(fest, out)
    if ungraded := [row.name for row in fest.rows if row.total is None]:
        raise RefereeError(f"ungraded, not zero: {'; '.join(ungraded)}. See {out / 'fest.csv'}")


def _show(fest: "Fest", out: Path) -> None:
    headers = ">#", "Name", ">Valid cases", ">Admins exposed", ">Found", ">Survived", ">Total"
    numbered = list(enumerate(fest.rows, 1))
    points = [
        (n, *row[:3], *map(grading.score_text, (row.found, row.survived, row.total)))
        for n, row in numbered
    ]
    say()
    print_table(headers, points)
    say("\nFound: for exposing the others' faulty admins. Survived: for passing the others' cases.")
    if len(numbered) <= _WIDEST_MATRIX:
        say("\nCases failed. Each row is an admin, and each column an author:\n")
        cells = [(n, r.name, *("" if f is None else f for f in r.failed)) for n, r in numbered]
        print_table((">#", "Admin", *(f">{n}" for n, _ in numbered)), cells)
    say()
    for row in fest.rows:
        if row.notes:
            more = f" (and {len(row.notes) - 1} more)" if row.notes[1:] else ""
            say(f"{row.name}: {excerpt(row.notes[0], 200)}{more}")
    say(f"\nThe matrix: {out / 'fest.html'}\nEvery failed case: {out / 'fest-failures.csv'}")
