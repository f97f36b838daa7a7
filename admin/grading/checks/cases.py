"""The instructor's XML cases, against a student's bot or a student's own admin."""

import time
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import PurePath
from typing import TypeVar

from referee.admin.cases.judging import judge_player, judge_script
from referee.admin.cases.reading import MAX_BYTES, Case, find_cases, read_case
from referee.admin.cases.tester import judge_tester, unfit_for_testers
from referee.admin.cases.verdict import Verdict
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.rubric_file import CasesOptions, TesterOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import counted
from referee.engine.files.text import Source, read_source
from referee.engine.files.writing import file_stem
from referee.engine.foul import Kind
from referee.proxy.bot import Bot
from referee.proxy.protocol.exchange import TURN

Options = TypeVar("Options", bound=CasesOptions)


class _Cases(Check[Options]):
    def load(self) -> None:
        config, self.cases = self.course.config, list[Source]()
        with config.at(*self.at, "cases"):
            for path in find_cases(map(config.path, self.options.cases)):
                source = read_source(path, MAX_BYTES)
                case = read_case(source, self.game.spec.plugin)
                if why := self._other_game(case) or self.unfit(case, source):
                    self.warnings.append(f"'{self.name}' leaves out {path}: {why}")
                else:
                    self.cases.append(Source(path.name, source.text))
        if not self.cases:
            why = f" ({self.warnings[-1]})" if self.warnings else ""
            raise config.error((*self.at, "cases"), f"there is no usable *.xml case here{why}")

    def _other_game(self, case: Case) -> str | None:
        found, wanted = case.game.name, self.game.name
        return None if found == wanted else f"it is for {found}, and the check is for {wanted}"

    @abstractmethod
    def unfit(self, case: Case, source: Source) -> str | None:
        """Why this check cannot use the case, if so."""

    @abstractmethod
    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction: ...

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        results = yield self.jobs(work, seed)
        each, losses = self.points / len(self.cases), []
        for number, (case, result) in enumerate(zip(self.cases, results, strict=True), 1):
            if not result["passed"]:
                command = self.repeat(work, f"{number}-{file_stem(PurePath(case.name).stem)}", case)
                exhibit = Exhibit("What went wrong", result["message"], [command])
                losses.append(Loss(each, f"It fails {case.name}.", [exhibit]))
        passed = len(self.cases) - len(losses)
        return Mark(each * passed, f"Passed {passed} of {counted(len(results), 'case')}.", losses)


class PlayerCases(_Cases[CasesOptions]):
    def unfit(self, case: Case, source: Source) -> str | None:
        return case.setup.unplayable() if case.moment == TURN else None

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        given = work.program(), self.settings
        return [
            make_job("player", (self.fingerprint, case.text), _ask_player, *given, case)
            for case in self.cases
        ]

    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction:
        return self.handout.test(f"{stem}.xml", case.text, work.handle())


class TesterCases(_Cases[TesterOptions]):
    def load(self) -> None:
        self.program = self.options.run
        super().load()

    def unfit(self, case: Case, source: Source) -> str | None:
        if why := unfit_for_testers(case):
            return why
        if (verdict := judge_script(case)).status != "pass":
            raise source.error(f"our own admin fails this case: {verdict.message}", case.line)
        return None

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        tester = work.program(self.options.run)
        return [tester_job(tester, self.settings, self.fingerprint, case) for case in self.cases]

    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction:
        keys = {"cases": f"{stem}.xml", "run": self.options.run}
        return self.handout.recheck(f"{stem}.yml", keys, {f"{stem}.xml": case.text}, work.handle())

    def first_try(self, work: Work) -> Reproduction:
        return self.repeat(work, "first", self.cases[0])


def tester_job(tester: Bot, settings: MatchSettings, fingerprint: str, case: Source) -> Job:
    return make_job("tester", (fingerprint, case.text), _ask_tester, tester, settings, case)


def _ask_player(bot: Bot, settings: MatchSettings, case: Source) -> Product:
    return Product(_result(judge_player(read_case(case, settings.game.plugin), bot, settings)))


def _ask_tester(tester: Bot, settings: MatchSettings, case: Source) -> Product:
    limit = time.monotonic() + settings.startup + settings.time.seconds
    verdict = judge_tester(read_case(case, settings.game.plugin), tester, settings)
    return Product(_result(verdict) | {"hung": not verdict.actual and time.monotonic() > limit})


def _result(verdict: Verdict) -> dict[str, object]:
    message = verdict.message
    if verdict.differences and verdict.actual in Kind.__members__:
        message = f"Expected {verdict.differences[0].expected}. Instead: {message}"
    return {"passed": verdict.status == "pass", "message": message}
