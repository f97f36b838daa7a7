"""What `run_autograder` starts on Gradescope. Only staff see what it prints."""

import sys
from pathlib import Path

from referee.admin.grading.autograder.run import grade_submission, prepare_image
from referee.engine.files.errors import InputError, RefereeError


def main(folder: str, step: str) -> None:
    """`step` is `prepare` while the image is built, and `grade` for a submission."""
    try:
        if step == "prepare":
            prepare_image(Path(folder))
        else:
            print(*grade_submission(Path(folder)), sep="\n")
    except (InputError, RefereeError) as error:
        sys.exit(str(error))
