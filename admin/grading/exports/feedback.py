"""A student's feedback: one page, and the files that its commands read."""

import base64
import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from referee.admin.grading.checks.base import Check
from referee.admin.grading.checks.matches.trial import LOG
from referee.admin.grading.exports.results import student_junit
from referee.admin.grading.gradebook.grades import Grade
from referee.admin.grading.gradebook.overrides import BY_THE_STAFF
from referee.admin.grading.marks import (
    Mark,
    ReplayPage,
    StoredLog,
    interval_text,
    points_earned,
    points_text,
    told_once,
)
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.work import Work
from referee.admin.match.log_xml import read_log
from referee.admin.series.store.jobs import Jobs
from referee.admin.web.rendering import templates_beside
from referee.admin.web.report.pages import PageOptions
from referee.admin.web.report.single import replay_page
from referee.engine.files.errors import printable
from referee.proxy.intake import NoVerdict
from referee.proxy.intake.building.manifest import with_override
from referee.proxy.intake.unpacking.files import read_files

PAGE = "index.html"

_LARGEST_COPY = 1024 * 1024  # A larger submission is not handed back.
_MOST_FILES = 1000
_LARGEST_REPLAYED = 512 * 1024  # Of a log. A longer match is left to `referee report`.

_TEMPLATES = templates_beside(__file__)
_TEMPLATES.filters |= {"points": points_text, "interval": interval_text}
_TEMPLATES.finalize = lambda value: printable(value, keep="\n\t") if type(value) is str else value


class _Step(NamedTuple):
    text: str
    points: float | None
    out_of: float | None = None  # Without it, `points` is a change.


def render(template: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(values).encode()


def feedback_files(
    rubric: Rubric, grade: Grade, store: Jobs, staff: bool = False
) -> dict[str, bytes]:
    """Only the staff's has the hidden checks, or anything about other students."""
    pairs = zip(rubric.checks, grade.marks, strict=True)
    shown = {check: mark for check, mark in pairs if staff or not check.hidden}
    marks = list(told_once((check.name for check in shown), shown.values()))
    rows = list(zip(shown, marks, strict=True))
    commands = [c for m in marks for loss in m.losses for e in loss.exhibits for c in e.commands]
    commands = [command for command in commands if command.line]
    copy = _copy_of(grade.work) if grade.work and commands else {}
    files = copy | {
        name: _content(content, store)
        for command in commands
        for name, content in command.files.items()
    }
    page = render(
        "feedback.html",
        rubric=rubric,
        grade=grade,
        rows=rows,
        staff=staff,
        steps=list(_arithmetic(rubric, grade, shown)),
        by_the_staff=BY_THE_STAFF,
        has_commands=bool(commands),
        has_copy=bool(copy),
        replays=_replays(rows, store),
        archive=base64.b64encode(zipped(files)).decode() if files else "",
    )
    return files | {PAGE: page, "junit.xml": student_junit(rubric, grade).encode()}


def _arithmetic(rubric: Rubric, grade: Grade, shown: Collection[Check[Any]]) -> Iterator[_Step]:
    """The way from the checks on the page to the student's mark."""
    pairs = zip(rubric.checks, grade.marks, strict=True)
    if unseen := {check: mark for check, mark in pairs if check not in shown}:
        points = sum(check.points for check in unseen)
        yield _Step("Hidden checks", points_earned(unseen.values()), points)
    earned = points_earned(grade.marks)
    if grade.settled or grade.penalty:
        yield _Step("All the checks", earned, rubric.points)
    change = None if grade.total is None or earned is None else grade.total - earned
    if grade.settled:
        what = "excused you" if grade.total is None else "set your mark"
        yield _Step(f"The instructor {what}: {grade.settled.reason}", change)
    elif grade.penalty:
        yield _Step(grade.penalty.reason, change)


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Without dates, so that equal files give an equal zip."""
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, data in files.items():
            entry = ZipInfo(name.encode(errors="replace").decode())  # It may not be UTF-8.
            entry.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return packed.getvalue()


def _replays(rows: Iterable[tuple[Check[Any], Mark]], store: Jobs) -> dict[ReplayPage, str]:
    """The first match shown for each check, as a page in base 64."""
    pages = {}
    for check, mark in rows:
        offered = (exhibit.replay for loss in mark.losses for exhibit in loss.exhibits)
        if replay := next(filter(None, offered), None):
            log, plugin = _content(replay.log, store), check.game.spec.plugin
            if len(log) <= _LARGEST_REPLAYED and (page := _replay_page(log, plugin)):
                pages[replay] = base64.b64encode(page).decode()
    return pages


@lru_cache(maxsize=16)  # The staff's page shows the same matches.
def _replay_page(log: bytes, plugin: str | None) -> bytes | None:
    try:
        page = replay_page(read_log(log, LOG, plugin), PageOptions(stderr=True))
    except Exception:  # A game that cannot draw itself must not hold up the grades.
        return None
    return page.encode(errors="replace")


def _content(content: str | bytes | StoredLog, store: Jobs) -> bytes:
    if isinstance(content, StoredLog):
        return store.files(content.key)[LOG]
    return content if isinstance(content, bytes) else content.encode(errors="replace")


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
    if not small:
        return {}
    files = {name: path.read_bytes() for name, path in paths.items()}
    if top and any(work.handin.override):
        with suppress(NoVerdict):  # Then it is ungraded, and the page says why.
            mended = with_override(read_files(top), work.handin.override)
            files |= {f"{work.handle()}/{name}": data for name, data in mended.items()}
    return files
