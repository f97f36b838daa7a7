"""A test fest's files."""

from pathlib import Path

from admin.files import write_file
from admin.grading.exports.pages import render
from admin.grading.fest import Failure, Fest
from admin.spreadsheet import csv_text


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
