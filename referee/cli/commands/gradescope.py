from pathlib import Path
from typing import Annotated

from typer import Option

from referee.cli import flags
from referee.cli.output import say, warn
from referee.cli.output.grading import RubricFile

PANEL = "Grading"


def command(
    file: RubricFile,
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
    from referee.engine.files.writing import check_writable, write_file

    check_writable(out)
    rubric = load_for_one_student(read_course(file, {"seed": seed, "sandbox": "auto"}), hidden=True)
    write_file(out, autograder_zip(rubric, minutes, package or ()))
    for line in (*rubric.warnings(), *omissions(rubric)):
        warn(f"warning: {line}")
    say(f"Wrote {out}. It holds the hidden checks and the seed, so keep it from students.")
    say(f"On Gradescope, upload it as the autograder of an assignment of {rubric.points:g} points.")
