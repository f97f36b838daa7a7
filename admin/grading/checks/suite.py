"""`test-suite`: how many faulty admins the student's own cases expose."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from referee.admin.cases.judging import judge_script
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.own_cases import case_files, read_own_cases
from referee.admin.grading.rubric_file import SuiteOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.progress import counted
from referee.engine.game import GameSpec
from referee.engine.registry import make_game
from referee.proxy.intake import Submission


class TestSuite(Check[SuiteOptions]):
    program = None

    def load(self) -> None:
        folder = Path(self.options.folder)
        if folder.is_absolute() or ".." in folder.parts:
            message = "'folder' is a folder inside each submission, such as tests"
            raise self.course.config.error((*self.at, "folder"), message)
        self.faults = self.game.for_deal(0).faults()
        if not self.faults:
            raise self.course.config.error(self.at, f"{self.game.name} names no rules to test")

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        submission, options = work.received(), self.options
        given = options.folder, options.max_cases
        faults = [fault.name for fault in self.faults]
        depends_on = self.fingerprint, submission.digest, given, faults
        return [make_job("suite", depends_on, _measure, submission, self.game.spec, *given)]

    def first_try(self, work: Work) -> Reproduction:
        keys = self.options.model_dump(by_alias=True, include={"folder", "max_cases", "at_least"})
        return self.handout.recheck("rubric.yml", keys, {}, work.handle())

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        (result,) = yield self.jobs(work, seed)
        options, again = self.options, [self.first_try(work)]
        missed = [fault for fault in self.faults if fault.name not in result["exposed"]]
        exposed = len(self.faults) - len(missed)
        score = self.points * min(1.0, exposed / len(self.faults) / options.at_least)
        losses = []
        if missed:
            rules = ", ".join(dict.fromkeys(fault.rule for fault in missed))
            detail = "\n".join(f"{fault.rule}: an admin that {fault.summary}" for fault in missed)
            exhibit = Exhibit("These faulty admins pass all your cases", detail, again)
            reason = f"Rules that went untested, or partly so: {rules}."
            losses.append(Loss(self.points - score, reason, [exhibit]))
        if wrong := result["wrong"]:
            exhibits = [Exhibit(name, problem, again) for name, problem in wrong]
            losses.append(Loss(0, f"{counted(len(wrong), 'case')} did not count.", exhibits))
        summary = (
            f"{counted(result['right'], 'valid case')} "
            f"exposed {exposed} of {len(self.faults)} faulty admins."
        )
        if not result["found"]:
            summary = f"There is no *.xml case in {options.folder}/."
        elif result["found"] > options.max_cases:
            summary += f" Only the first {options.max_cases} of {result['found']} files were read."
        return Mark(score, summary, losses)


def _measure(submission: Submission, spec: GameSpec, folder: str, most: int) -> Product:
    game, files = make_game(spec), case_files(submission, folder)
    read = list(read_own_cases(dict(islice(files.items(), most)), game))
    right = [each.case for each in read if each.case]
    exposed = [
        fault.name
        for fault in game.for_deal(0).faults()
        if any(judge_script(case, fault.name).status != "pass" for case in right)
    ]
    wrong = [(each.name, each.problem) for each in read if each.problem]
    return Product({"found": len(files), "right": len(right), "wrong": wrong, "exposed": exposed})
