"""A test fest."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import grading, print_json, print_table, say, warn
from referee.engine.files.errors import RefereeError, excerpt

if TYPE_CHECKING:
    from referee.admin.grading.fest import Fest


_WIDEST_MATRIX = 12


def fest(
    file: grading.RubricFile,
    submissions: grading.Submissions,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    roster: grading.Roster = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    sandbox: grading.Sandbox = None,
    as_json: flags.Json = False,
) -> None:
    """Run every student's test cases against every student's admin."""
    from referee.admin.grading.fest import run_fest
    from referee.admin.grading.rubric import read_course_for_class
    from referee.cli.output.contest import resumable
    from referee.cli.output.progress import terminal

    course = read_course_for_class(file, {"sandbox": sandbox})
    with resumable():
        fest = run_fest(course, submissions, out, roster, jobs, cluster, terminal())
    for line in fest.notices:
        warn(line)
    print_json({"fest": fest.rows, "notices": fest.notices}) if as_json else _show(fest, out)
    if ungraded := [row.name for row in fest.rows if row.total is None]:
        raise RefereeError(f"ungraded, not zero: {'; '.join(ungraded)}. See {out / 'fest.csv'}")


def _show(fest: "Fest", out: Path) -> None:
    headers = ">#", "Name", ">Valid cases", ">Admins exposed", ">Found", ">Survived", ">Total"
    numbered = list(enumerate(fest.rows, 1))
    points = [
        (
            n,
            *row[:3],
            *("?" if p is None else f"{p:g}" for p in (row.found, row.survived, row.total)),
        )
        for n, row in numbered
    ]
    say()
    print_table(headers, points)
    if len(numbered) <= _WIDEST_MATRIX:
        say("\nCases failed. Each row is an admin, and each column an author:\n")
        cells = [
            (n, row.name, *("" if f is None else f for f in row.failed)) for n, row in numbered
        ]
        print_table((">#", "Admin", *(f">{n}" for n, _ in numbered)), cells)
    say()
    for row in fest.rows:
        if row.notes:
            more = f" (and {len(row.notes) - 1} more)" if row.notes[1:] else ""
            say(f"{row.name}: {excerpt(row.notes[0], 200)}{more}")
    say(f"\nThe matrix: {out / 'fest.html'}\nEvery failed case: {out / 'fest-failures.csv'}")
