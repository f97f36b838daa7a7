"""Commands that mark work against a rubric."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.output import grading, print_json, say, warn
from referee.cli.output.grading_estimate import show_estimate
from referee.cli.output.progress import resumable, terminal
from referee.engine.files.errors import InputError
from referee.engine.files.writing import check_writable, write_file, write_folder


def grade(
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
        bool,
        Option(
            "--dry-run",
            help="Check everything, and show the hours, the luck and the floor. Store nothing.",
        ),
    ] = False,
    redo: Annotated[
        list[str] | None,
        Option(metavar="STUDENT", help="Run this student's trials again, on the same deals."),
    ] = None,
    replay_starved: Annotated[
        bool, Option("--replay-starved", help="Play again the matches that the host starved.")
    ] = False,
    seed: flags.Seed = None,
    sandbox: grading.Sandbox = None,
    as_json: flags.Json = False,
) -> None:
    """Grade a class. The same command resumes, or regrades what has changed."""
    from referee.admin.grading.dry_run.estimate import estimate
    from referee.admin.grading.marking import Again
    from referee.admin.grading.rubric import load_rubric, read_course_for_class
    from referee.admin.grading.run import Lists, grade_class
    from referee.admin.series.workers import Workers

    if dry_run and (redo or replay_starved):
        raise InputError("--dry-run plays nothing again; leave out --redo and --replay-starved")
    course = read_course_for_class(file, {"seed": seed, "sandbox": sandbox})
    rubric, lists = load_rubric(course), Lists(roster, overrides)
    if dry_run:
        estimated = estimate(rubric, submissions, out, lists, Workers(jobs, None, terminal()))
        print_json(estimated) if as_json else show_estimate(estimated)
        return
    if not out:
        raise InputError("name a folder for the grades with --out DIR")
    with resumable() as reporter:
        workers, again = Workers(jobs, cluster, reporter), Again(redo or (), replay_starved)
        book = grade_class(rubric, submissions, out, lists, workers, again)
    if as_json:
        print_json(book.to_json())
        for line in (*book.notices, *(book.changes or ())):
            warn(line)
    else:
        grading.show_class(book, out)
    grading.fail_if_ungraded(book)


def check(
    file: grading.RubricFile,
    submission: Annotated[
        Path, Argument(metavar="SUBMISSION", help="Your folder, zip or source file.")
    ],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write the feedback page and its files here.")
    ] = None,
    jobs: flags.Jobs = None,
    seed: flags.Seed = None,
    sandbox: grading.Sandbox = None,
    as_json: flags.Json = False,
) -> None:
    """Try your work against a rubric's visible checks, before you hand it in."""
    from referee.admin.grading.exports import claim_feedback_folder
    from referee.admin.grading.exports.feedback import PAGE, feedback_files
    from referee.admin.grading.rubric import load_for_one_student, read_course
    from referee.admin.grading.run import grade_one
    from referee.admin.series.workers import Workers

    course = read_course(file, {"seed": seed, "sandbox": sandbox or "auto"})
    rubric = load_for_one_student(course, hidden=False)
    if out:
        claim_feedback_folder(out, submission)
    with grade_one(rubric, submission, Workers(jobs, None, terminal())) as (book, store):
        if out:
            write_folder(feedback_files(rubric, book.grades[0], store).items(), out)
    for line in rubric.warnings():
        warn(f"warning: {line}")
    if book.starved:
        warn("warning: this machine was busy, and took thinking time that can change who wins")
    if as_json:
        print_json(book.to_json())
        for line in rubric.skipped:
            warn(line)
    else:
        grading.show_one(book)
        if out:
            say(f"Feedback: {out / PAGE}")
        elif any(mark.losses for mark in book.grades[0].marks):
            say("Add --out DIR for a page with the commands that repeat each failure.")
    grading.fail_if_ungraded(book)


def gradescope(
    file: grading.RubricFile,
    out: Annotated[Path, Option(metavar="FILE.zip", help="Where to write it.")] = Path(
        "autograder.zip"
    ),
    minutes: Annotated[
        int, Option(min=1, max=40, help="The time limit that you set on Gradescope.")
    ] = 10,
    package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Also install this Ubuntu package.")
    ] = None,
    seed: flags.Seed = None,
) -> None:
    """Write an autograder zip for Gradescope."""
    from referee.admin.grading.autograder.pack import autograder_zip, omissions
    from referee.admin.grading.rubric import load_for_one_student, read_course

    check_writable(out)
    rubric = load_for_one_student(read_course(file, {"seed": seed, "sandbox": "auto"}), hidden=True)
    write_file(out, autograder_zip(rubric, minutes, package or ()))
    for line in (*rubric.warnings(), *omissions(rubric)):
        warn(f"warning: {line}")
    say(f"Wrote {out}. It holds the hidden checks and the seed, so keep it from students.")
    say(f"On Gradescope, upload it as the autograder of an assignment of {rubric.points:g} points.")
