from pathlib import Path
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import grading, print_json, warn
from referee.engine.files.errors import InputError

PANEL = "Grading"


def command(
    file: grading.RubricFile,
    submissions: grading.Submissions,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder for the grades. Needed unless --dry-run."),
    ] = None,
    roster: grading.Roster = None,
    overrides: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Points and extensions that you have settled.")
    ] = None,
    jobs: flags.Jobs = None,
    cluster: flags.Cluster = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Check everything and estimate the hours. Store nothing.")
    ] = False,
    seed: flags.Seed = None,
    sandbox: grading.Sandbox = None,
    as_json: flags.Json = False,
) -> None:
    """Grade a class. The same command resumes, or regrades what has changed."""
    from referee.admin.grading.estimate import estimate
    from referee.admin.grading.rubric import load_rubric, read_course_for_class
    from referee.admin.grading.run import Lists, grade_class
    from referee.cli.output.contest import resumable
    from referee.cli.output.progress import terminal

    course = read_course_for_class(file, {"seed": seed, "sandbox": sandbox})
    rubric, lists = load_rubric(course), Lists(roster, overrides)
    if dry_run:
        estimated = estimate(rubric, submissions, out, lists, jobs, terminal())
        print_json(estimated.to_json()) if as_json else grading.show_estimate(estimated)
        return
    if not out:
        raise InputError("name a folder for the grades with --out DIR")
    with resumable():
        book = grade_class(rubric, submissions, out, lists, jobs, cluster, terminal())
    if as_json:
        print_json(book.to_json())
        for line in (*book.notices, *(book.changes or ())):
            warn(line)
    else:
        grading.show_class(book, out)
    grading.fail_if_ungraded(book)
