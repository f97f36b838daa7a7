from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli import flags
from referee.cli.output import grading, print_json, say, warn

PANEL = "Grading"


def command(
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
    from referee.admin.grading.exports import claim_feedback_folder, write_folder
    from referee.admin.grading.exports.feedback import PAGE, feedback_files
    from referee.admin.grading.rubric import load_for_one_student, read_course
    from referee.admin.grading.run import grade_one
    from referee.cli.output.progress import terminal

    course = read_course(file, {"seed": seed, "sandbox": sandbox or "auto"})
    rubric = load_for_one_student(course, hidden=False)
    if out:
        claim_feedback_folder(out, submission)
    with grade_one(rubric, submission, jobs, terminal()) as (book, store):
        if out:
            write_folder(feedback_files(rubric, book.grades[0], store), out)
    for line in book.notices:
        warn(f"warning: {line}")
    if as_json:
        print_json(book.to_json())
    else:
        grading.show_one(book)
        if out:
            say(f"Feedback: {out / PAGE}")
        elif any(mark.losses for mark in book.grades[0].marks):
            say("Add --out DIR for a page with the commands that repeat each failure.")
    grading.fail_if_ungraded(book)
