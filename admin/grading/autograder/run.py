"""What runs on Gradescope, as root: locks the bots' user out, then grades one submission."""

import json
import os
import time
from pathlib import Path
from typing import Any

from referee.admin.grading.autograder.pack import PLAN, AutograderPlan
from referee.admin.grading.exports.results import gradescope_results, results_notice
from referee.admin.grading.rubric import Rubric, load_for_one_student, read_course
from referee.admin.grading.run import grade_one
from referee.admin.series.workers import Workers
from referee.engine.files.errors import RefereeError
from referee.engine.files.writing import write_file
from referee.proxy.bot import Command, Limits
from referee.proxy.sandbox.run import run_confined

_SHARE_OF_LIMIT = 0.8  # Past its limit, Gradescope gives 0 and shows nothing.
_NOT_GRADED = "Not graded: the autograder failed, which is not your fault. Please tell the staff."


def prepare_image(root: Path) -> None:
    """Fails while the image is built, if no submission could be graded in it."""
    _rubric(root, _lock_up(root)).course.builder.try_language("python")


def grade_submission(root: Path) -> list[str]:
    """Writes the results, and returns what the staff should know."""
    started, plan = time.monotonic(), _lock_up(root)
    _write_results(root, results_notice(_NOT_GRADED))
    rubric = _rubric(root, plan)
    deadline = started + 60 * plan.minutes * _SHARE_OF_LIMIT
    # The container sees all of its host's cores, and is allowed a fraction of one.
    with grade_one(rubric, root / "submission", Workers(jobs=1), deadline) as (book, _):
        results = gradescope_results(rubric, book.grades[0])
    _write_results(root, results | {"execution_time": round(time.monotonic() - started)})
    return [f"Sandbox: {rubric.course.builder.tier}", *book.notices]


def _rubric(root: Path, plan: AutograderPlan) -> Rubric:
    course = read_course(root / "source" / plan.rubric, {"sandbox": "auto", "seed": plan.seed})
    return load_for_one_student(course, hidden=True)


def _lock_up(root: Path) -> AutograderPlan:
    """Reads the plan, and sets file permissions by it. They hold even where no sandbox works."""
    if os.geteuid() != 0:
        raise RefereeError("the autograder must run as root, to start bots as another user")
    source, results = root / "source", root / "results"
    plan = AutograderPlan(**json.loads((source / PLAN).read_bytes()))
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
    return plan


def _write_results(root: Path, results: dict[str, Any]) -> None:
    write_file(root / "results" / "results.json", json.dumps(results, indent=1))
