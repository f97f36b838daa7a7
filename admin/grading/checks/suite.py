"""`test-suite`: how many faulty admins the student's own cases expose."""

import math
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from referee.admin.cases.judging import judge_script
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.own_cases.copies import (
    Originals,
    course_case,
    original_of,
    read_originals,
)
from referee.admin.grading.own_cases.reading import case_files, read_own_cases
from referee.admin.grading.rubric_file import SuiteOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import digest
from referee.engine.files.text import read_source
from referee.engine.files.units import counted
from referee.engine.game import GameSpec
from referee.engine.game_files import refuse_students_cases
from referee.engine.registry import make_game
from referee.proxy.intake import Submission

_GIVEN = "given"


class TestSuite(Check[SuiteOptions]):
    program = None

    def load(self) -> None:
        with self.course.config.at(*self.at):
            refuse_students_cases(self.game.spec)
        folder = Path(self.options.folder)
        if folder.is_absolute() or ".." in folder.parts:
            message = "'folder' is a folder inside each submission, such as tests"
            raise self.course.config.error((*self.at, "folder"), message)
        self.faults = self.game.for_deal(0).faults()
        if not self.faults:
            raise self.course.config.error(self.at, f"{self.game.name} names no rules to test")
        self._given = self.course.given_cases()
        self._originals = read_originals(self._given, self.game)

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        submission, options = work.received(), self.options
        limits = options.folder, options.max_cases
        faults = [fault.name for fault in self.faults]
        depends_on = self.fingerprint, submission.digest, limits, faults
        given = submission, self.game.spec, *limits, self._originals
        upgrade = partial(_if_no_copies, *given)
        job = make_job("suite", depends_on, _measure, *given, game=self.game.spec, upgrade=upgrade)
        return [job._replace(rules=digest(job.rules, self._originals))]

    def first_try(self, work: Work) -> Reproduction:
        return self._recheck(work, ())

    def _recheck(self, work: Work, copied: Collection[str]) -> Reproduction:
        """The course's cases that were copied go with it, as the starter code."""
        keys = self.options.model_dump(by_alias=True, include={"folder", "max_cases", "at_least"})
        paths = [path for path in self._given if course_case(path) in copied]
        files = {
            f"{_GIVEN}/{n}/{path.name}": read_source(path).text for n, path in enumerate(paths)
        }
        top = {"starter": _GIVEN} if files else {}
        return self.handout.recheck("rubric.yml", keys, files, work.handle(), top)

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        (result,) = yield self.jobs(work, seed)
        options, copies = self.options, dict(result.get("copies", ()))
        again = [self._recheck(work, copies.values())]
        missed = [fault for fault in self.faults if fault.name not in result["exposed"]]
        faults, exposed = len(self.faults), len(self.faults) - len(missed)
        needed = math.ceil(round(faults * options.at_least, 6))
        score = self.points * min(1.0, exposed / faults / options.at_least)
        losses = []
        if missed:
            rules = ", ".join(dict.fromkeys(fault.rule for fault in missed))
            detail = "\n".join(f"{fault.rule}: an admin that {fault.summary}" for fault in missed)
            exhibit = Exhibit("These faulty admins pass all your cases", detail, again)
            reason = f"Rules that went untested, or partly so: {rules}."
            losses.append(Loss(self.points - score, reason, [exhibit]))
        if copies:
            detail = "\n".join(f"{name} is the same as {theirs}" for name, theirs in copies.items())
            reason = f"{counted(len(copies), 'case')} did not count: copies of given ones never do."
            losses.append(Loss(0, reason, [Exhibit("", detail, again)]))
        if wrong := result["wrong"]:
            exhibits = [Exhibit(name, problem, again) for name, problem in wrong]
            losses.append(Loss(0, f"{counted(len(wrong), 'case')} did not count.", exhibits))
        summary = (
            f"{counted(result['right'], 'valid case')} of your own "
            f"exposed {exposed} of {faults} faulty admins."
        )
        if not result["found"]:
            summary = f"There is no *.xml case in {options.folder}/."
        summary += f" For full marks, expose {needed} faulty admins ({options.at_least:.0%})."
        if result["found"] > options.max_cases:
            summary += f" Only the first {options.max_cases} of {result['found']} files were read."
        return Mark(score, summary, losses)


def _measure(
    submission: Submission, spec: GameSpec, folder: str, most: int, originals: Originals
) -> Product:
    game, files = make_game(spec), case_files(submission, folder)
    read = list(read_own_cases(dict(islice(files.items(), most)), game))
    valid = [(own.name, own.case, original_of(own.case, originals)) for own in read if own.case]
    right = [case for _, case, original in valid if not original]
    exposed = [
        fault.name
        for fault in game.for_deal(0).faults()
        if any(judge_script(case, fault.name).status != "pass" for case in right)
    ]
    wrong = [(own.name, own.problem) for own in read if own.problem]
    copies = [(name, original) for name, _, original in valid if original]
    counts = {"found": len(files), "right": len(right)}
    return Product(counts | {"wrong": wrong, "exposed": exposed, "copies": copies})


def _if_no_copies(
    submission: Submission,
    spec: GameSpec,
    folder: str,
    most: int,
    originals: Originals,
    old: Product,
) -> dict[str, Any] | None:
    """Version 1.0 counted copies."""
    files = dict(islice(case_files(submission, folder).items(), most))
    cases = (own.case for own in read_own_cases(files, make_game(spec)) if own.case)
    return None if any(original_of(case, originals) for case in cases) else old.result
