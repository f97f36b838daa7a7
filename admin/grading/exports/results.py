"""One student's marks as text, as Gradescope's results.json, and as JUnit XML."""

from collections.abc import Iterator
from textwrap import indent
from typing import Any

from referee.admin.cases.junit import Test, junit_xml
from referee.admin.grading.gradebook.grades import Grade
from referee.admin.grading.gradebook.overrides import BY_THE_STAFF
from referee.admin.grading.marks import Mark, Reproduction, interval_text, points_text
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.work import FOLDER
from referee.engine.files.errors import printable

_EXHIBITS_IN_TEXT = 3
_INLINE_CHARACTERS = 32 * 1024
_DETAIL_CHARACTERS = 4000


def mark_text(mark: Mark, with_files: bool = False) -> str:
    """`with_files` adds the commands, and prints the files that they read."""
    return printable("\n".join(_lines(mark, with_files)), keep="\n\t")


def _lines(mark: Mark, with_files: bool) -> Iterator[str]:
    yield mark.summary
    if mark.luck:
        yield f"Chance has a part in this score: its 95% interval is {interval_text(mark.luck)}."
    if mark.override and mark.override != BY_THE_STAFF:
        yield f"The instructor set this score: {mark.override}"
    files: dict[str, object] = {}
    for loss in mark.losses:
        yield f"\n{f'-{points_text(loss.points)}: ' if loss.points else ''}{loss.reason}"
        for exhibit in loss.exhibits[:_EXHIBITS_IN_TEXT]:
            if exhibit.title:
                yield f"  {exhibit.title}"
            if exhibit.detail:
                yield indent(exhibit.detail[:_DETAIL_CHARACTERS].rstrip(), "    ")
            commands = list(filter(_fits_in_text, exhibit.commands if with_files else ()))
            if with_files and exhibit.commands and not commands:
                yield "    The files that repeat this cannot be shown here; ask the staff for them."
            for command in commands:
                yield f"    {command.purpose}{': ' if command.line else ''}{command.line}"
                files |= command.files
        if (more := len(loss.exhibits) - _EXHIBITS_IN_TEXT) > 0:
            yield f"  … and {more} more."
    if with_files and mark.losses:
        yield f"\nIn these commands, `{FOLDER}` stands for your work."
    yield from (f"\nSave this as {name}:\n{text}" for name, text in files.items())


def _fits_in_text(command: Reproduction) -> bool:
    files = command.files.values()
    return all(isinstance(text, str) and len(text) < _INLINE_CHARACTERS for text in files)


def gradescope_results(rubric: Rubric, grade: Grade) -> dict[str, Any]:
    """A check that we could not carry out has no score, and then neither has the whole."""
    tests = []
    for number, (check, mark) in enumerate(zip(rubric.checks, grade.marks, strict=True), 1):
        test: dict[str, Any] = {"name": check.name, "number": str(number)}
        if mark.score is not None:
            test |= {"score": mark.score, "max_score": check.points}
        test["status"] = "passed" if _is_full(mark, check.points) else "failed"
        test["output"] = mark_text(mark, with_files=True)
        test["visibility"] = "hidden" if check.hidden else "visible"
        tests.append(test)
    lines = [*(grade.work.notes() if grade.work else ())]
    if grade.penalty:
        lines.append(grade.penalty.reason)
    if grade.total is None:
        lines.insert(0, f"This is not a mark: the submission is {grade.status}.")
    score = {} if grade.total is None else {"score": grade.total}
    return {**score, **results_notice("\n".join(lines)), "tests": tests}


def results_notice(text: str) -> dict[str, Any]:
    """The formats are plain text, because Gradescope's default would render a bot's HTML."""
    formats = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")
    return {"output": printable(text, keep="\n"), **formats, "stdout_visibility": "hidden"}


def student_junit(rubric: Rubric, grade: Grade) -> str:
    """The visible checks."""
    tests = []
    for check, mark in zip(rubric.checks, grade.marks, strict=True):
        if check.hidden:
            continue
        if mark.score is None:
            tests.append(Test(check.name, "error", mark.summary))
        elif _is_full(mark, check.points):
            tests.append(Test(check.name))
        else:
            score = f"{points_text(mark.score)} of {points_text(check.points)}."
            tests.append(Test(check.name, "failure", f"{score} {mark_text(mark)}"))
    return junit_xml(grade.name, tests)


def _is_full(mark: Mark, points: float) -> bool:
    """A check worth no points still fails if it found something."""
    if mark.score is None:
        return False
    return mark.score >= points if points else not mark.losses
