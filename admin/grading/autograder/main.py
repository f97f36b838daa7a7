"""What runs on Gradescope, as root: locks the bots' user out, then grades one submission."""

import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from referee.admin.grading.autograder.pack import PLAN, Plan
from referee.admin.grading.exports.results import gradescope_results, results_notice
from referee.admin.grading.rubric import Rubric, load_for_one_student, read_course
from referee.admin.grading.run import grade_one
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.files.writing import write_file
from referee.proxy.bot import Command, Limits
from referee.proxy.sandbox.run import run_confined

_SHARE_OF_LIMIT = 0.8  # Past its limit, Gradescope gives 0 and shows nothing.
_NOT_GRADED = "Not graded: the autograder failed, which is not your fault. Please tell the staff."


def main(folder: str, step: str) -> None:
    """`step` is `prepare` while the image is built, and `grade` for a submission."""
    started, root = time.monotonic(), Path(folder)
    plan = Plan(**json.loads((root / "source" / PLAN).read_bytes()))
    try:
        _lock_up(root, plan)
        if step == "prepare":
            _rubric(root, plan).course.builder.try_language("python")
            return
        _write_results(root, results_notice(_NOT_GRADED))
        rubric = _rubric(root, plan)
        deadline = started + 60 * plan.minutes * _SHARE_OF_LIMIT
        # The container sees all of its host's cores, and is allowed a fraction of one.
        with grade_one(rubric, root / "submission", jobs=1, deadline=deadline) as (book, _):
            results = gradescope_results(rubric, book.grades[0])
        print(f"Sandbox: {rubric.course.builder.tier}", *book.notices, sep="\n")
        _write_results(root, results | {"execution_time": round(time.monotonic() - started)})
    except (InputError, RefereeError) as error:
        sys.exit(str(error))  # Only staff see this, and it may name hidden files.


def _rubric(root: Path, plan: Plan) -> Rubric:
    course = read_course(root / "source" / plan.rubric, {"sandbox": "auto", "seed": plan.seed})
    return load_for_one_student(course, hidden=True)


def _lock_up(root: Path, plan: Plan) -> None:
    """File permissions hold even where no sandbox works."""
    if os.geteuid() != 0:
        raise RefereeError("the autograder must run as root, to start bots as another user")
    source, results = root / "source", root / "results"
    results.mkdir(exist_ok=True)
    if root.name == "autograder":  # In a trial it may be a folder that is not ours to change.
        root.chmod(0o755)
    # The metadata holds earlier results, hidden ones included.
    for entry in (results, *root.glob("submission*"), *root.glob("*.zip")):
        entry.chmod(entry.stat().st_mode & 0o700)
    public = [source / name for name in plan.public]
    for path in (source, *source.rglob("*")):
        shown = any(map(path.is_relative_to, public))
        path.chmod(0o755 if shown else 0o711 if path.is_dir() else 0o700)
    trial = '! test -r "$1" && ! test -w "$2" && ! test -w "$3"'
    places = map(str, (source / plan.rubric, results, root))
    tried = run_confined(Command(("/bin/sh", "-c", trial, "sh", *places)), Limits(), "none", 60)
    if tried.status != 0:
        raise RefereeError(f"the bots' user can read the rubric, or write in {root}")


def _write_results(root: Path, results: dict[str, Any]) -> None:
    write_file(root / "results" / "results.json", json.dumps(results, indent=1))
