"""Small classes for the grading tests."""

import csv
import io
import json
from pathlib import Path
from zipfile import ZipFile

import yaml

from referee.admin.grading.rubric import load_rubric, read_course
from referee.admin.grading.run import Lists, grade_class
from referee.admin.series.store.database import Database
from referee.admin.series.workers import Workers
from tests.support import ROOT

COURSE = ROOT / "examples" / "course"
FIXTURES = ROOT / "tests" / "fixtures" / "grading"
ADDER = COURSE / "submissions" / "sample-adder_101_assignsubmission_file"
STARTS = {"name": "Starts", "kind": "starts", "points": 5}


def bot(flaw="", mark=""):
    """A Squadron bot that returns what it draws. `mark` makes it differ from its twins."""
    source = (ROOT / "tests" / "bots" / "plain.py").read_text()
    return source.replace('if len(sys.argv) > 1 else ""', f"if sys.argv[1:] else {flaw!r}") + (
        f"# {mark}\n"
    )


def shell_bot(mark=""):
    """It registers, and starts far sooner than Python."""
    return f"#!/bin/sh\n# {mark}\necho '<REGISTER name=\"b\"/>'\ncat >/dev/null\n"


def board_bot(answer='<MOVE text="FIRST"/>'):
    """It always gives this answer, in which FIRST stands for the first legal move."""
    said = answer.replace("FIRST", """'"${moves%%[ \\"]*}"'""")
    return (
        "echo '<REGISTER name=\"b\"/>'\nwhile read -r line; do case $line in\n"
        f"'<START'*) echo '<TRUE/>';;\n'<TURN'*) moves=${{line##* moves=?}}; echo '{said}';;\n"
        "esac; done\n"
    )


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zip_of(files):
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write_rubric(folder, *checks, **top):
    keys = {"game": "squadron", "options": {"battles": 1, "battle-turns": 8}, "checks": [*checks]}
    return write(folder, {"rubric.yml": yaml.safe_dump(keys | top)}) / "rubric.yml"


def grade(folder, roster=None, overrides=None, jobs=1):
    """Grades `folder/class` by `folder/rubric.yml` into `folder/out`."""
    rubric = load_rubric(read_course(folder / "rubric.yml"))
    lists = Lists(*(name and folder / name for name in (roster, overrides)))
    return grade_class(rubric, folder / "class", folder / "out", lists, Workers(jobs))


def totals(book):
    return {grade.name: grade.total for grade in book.grades}


def rows(path):
    return list(csv.reader(io.StringIO(Path(path).read_text("utf-8-sig"))))


def change_results(folder, change):
    """Rewrites each stored result in `folder/out` as `change` gives it."""
    with Database(folder / "out", "grading", write=True) as database, database.transaction() as sql:
        for key, text in sql.execute("SELECT key, result FROM jobs").fetchall():
            changed = json.dumps(change(json.loads(text)))
            sql.execute("UPDATE jobs SET result = ? WHERE key = ?", (changed, key))
