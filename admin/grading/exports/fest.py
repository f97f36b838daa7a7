"""A test fest's files."""

from pathlib import Path

from referee.admin.grading.exports.pages import render
from referee.admin.grading.fest import Failure, Fest
from referee.engine.files.csv_file import csv_text
from referee.engine.files.writing import write_file


def write_fest(fest: Fest, out: Path) -> None:
    header = "name", "cases", "exposed", "found", "survived", "total"
    points = [(*row[: len(header)], " ".join(row.notes)) for row in fest.rows]
    matrix = [(row.name, *row.failed) for row in fest.rows]
    tables: dict[str, list[tuple[object, ...]]] = {
        "fest.csv": [(*header, "notes"), *points],
        "fest-matrix.csv": [("admin", *(row.name for row in fest.rows)), *matrix],
        "fest-failures.csv": [Failure._fields, *fest.failures],
    }
    for name, rows in tables.items():
        write_file(out / name, csv_text(rows).encode("utf-8-sig", errors="replace"))
    write_file(out / "fest.html", render("fest.html", fest=fest))
