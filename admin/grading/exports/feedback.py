"""A student's feedback: one page, and the files that its commands read."""

import base64
import io
from collections.abc import Iterable, Mapping
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from admin.grading.checks.matches import LOG
from admin.grading.exports.pages import render
from admin.grading.exports.results import student_junit
from admin.grading.gradebook import Grade
from admin.grading.marks import Mark, StoredLog
from admin.grading.rubric import Rubric
from admin.grading.work import Work
from admin.store.jobs import Jobs

PAGE = "index.html"

_LARGEST_COPY = 1024 * 1024  # A larger submission is not handed back.
_MOST_FILES = 1000


def feedback_files(
    rubric: Rubric, grade: Grade, store: Jobs, staff: bool = False
) -> dict[str, bytes]:
    """Only the staff's has the hidden checks, or anything about other students."""
    pairs = zip(rubric.checks, grade.marks, strict=True)
    rows = [(check, mark) for check, mark in pairs if staff or not check.hidden]
    marks = [mark for _, mark in rows]
    commands = [c for m in marks for loss in m.losses for e in loss.exhibits for c in e.commands]
    copy = _copy_of(grade.work) if grade.work and commands else {}
    files = copy | {
        name: _content(content, store)
        for command in commands
        for name, content in command.files.items()
    }
    page = render(
        "feedback.html",
        title=rubric.title,
        grade=grade,
        rows=rows,
        staff=staff,
        whole=len(rows) == len(rubric.checks),
        earned=_earned(marks),
        possible=sum(check.points for check, _ in rows),
        has_commands=bool(commands),
        has_copy=bool(copy),
        archive=base64.b64encode(zipped(files)).decode() if files else "",
    )
    return files | {PAGE: page, "junit.xml": student_junit(rubric, grade).encode()}


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Without dates, so that equal files give an equal zip."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name.encode(errors="replace").decode())  # It may not be UTF-8.
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return packed.getvalue()


def _earned(marks: Iterable[Mark]) -> float | None:
    scores = [mark.score for mark in marks]
    return None if None in scores else sum(score or 0.0 for score in scores)


def _content(content: str | StoredLog, store: Jobs) -> bytes:
    if isinstance(content, StoredLog):
        return store.files(content.key)[LOG]
    return content.encode(errors="replace")


def _copy_of(work: Work) -> dict[str, bytes]:
    """The work as it was graded."""
    paths, top = {}, work.submission and work.submission.folder
    if top:
        inside = sorted(path for path in top.rglob("*") if path.is_file())
        paths = {f"{work.handle()}/{path.relative_to(top).as_posix()}": path for path in inside}
    elif file := work.unopened_file():
        paths = {work.handle(): file}
    size = sum(path.stat().st_size for path in paths.values())
    small = size <= _LARGEST_COPY and len(paths) <= _MOST_FILES
    return {name: path.read_bytes() for name, path in paths.items()} if small else {}
