"""A test fest's results, and the files that hold them."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.grading.exports.feedback import render
from referee.admin.grading.rubric_file import FestOptions
from referee.engine.files.csv_file import write_csv
from referee.engine.files.writing import write_file


class FestRow(NamedTuple):
    name: str
    cases: int  # Valid ones.
    exposed: int  # Faulty admins that fail one of them.
    found: float | None  # Points. None is our own failure.
    survived: float | None
    total: float | None
    failed: Sequence[int | None]  # By author, the cases that this admin fails. None: not tried.
    notes: Sequence[str]


class Failure(NamedTuple):
    admin: str
    author: str
    case: str
    message: str


class Fest(NamedTuple):
    title: str
    rows: Sequence[FestRow]
    failures: Sequence[Failure]
    notices: Sequence[str]
    options: FestOptions


def write_fest(fest: Fest, out: Path) -> None:
    header = "name", "cases", "exposed", "found", "survived", "total"
    points = [(*row[: len(header)], " ".join(row.notes)) for row in fest.rows]
    matrix = [(row.name, *row.failed) for row in fest.rows]
    write_csv(out / "fest.csv", [(*header, "notes"), *points])
    write_csv(out / "fest-matrix.csv", [("admin", *(row.name for row in fest.rows)), *matrix])
    write_csv(out / "fest-failures.csv", [Failure._fields, *fest.failures])
    write_file(out / "fest.html", _page(fest))


def _page(fest: Fest) -> bytes:
    by_pair, by_case = defaultdict(list), defaultdict(list)
    for failure in fest.failures:
        by_pair[failure.admin, failure.author].append(failure)
        by_case[failure.author, failure.case].append(failure.admin)
    worst_first = sorted(by_case.items(), key=lambda case: -len(case[1]))
    return render("fest.html", fest=fest, by_pair=by_pair, by_case=worst_first)
