"""A test fest's files."""

from pathlib import Path

from referee.admin.grading.exports.pages import render
from referee.admin.grading.fest import Failure, Fest
from referee.engine.files.csv_file import write_csv
from referee.engine.files.writing import write_file


def write_fest(fest: Fest, out: Path) -> None:
    header = "name", "cases", "exposed", "found", "survived", "total"
    points = [(*row[: len(header)], " ".join(row.notes)) for row in fest.rows]
    matrix = [(row.name, *row.failed) for row in fest.rows]
    write_csv(out / "fest.csv", [(*header, "notes"), *points])
    write_csv(out / "fest-matrix.csv", [("admin", *(row.name for row in fest.rows)), *matrix])
    write_csv(out / "fest-failures.csv", [Failure._fields, *fest.failures])
    write_file(out / "fest.html", render("fest.html", fest=fest))
