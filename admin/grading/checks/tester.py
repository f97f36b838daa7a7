"""`tester-cases`: the instructor's XML cases, against a student's own admin."""

import time
from collections.abc import Sequence
from typing import Any

from referee.admin.cases.judging import judge_script
from referee.admin.cases.reading import Case, read_case
from referee.admin.cases.tester import judge_tester, unfit_for_testers
from referee.admin.grading.checks.cases import CasesCheck, case_result
from referee.admin.grading.checks.one_answer import Answers, one_answer
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.rubric_file import TesterOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.engine.files.text import Source
from referee.engine.files.units import counted
from referee.engine.game_files import refuse_students_cases
from referee.engine.registry import named_game
from referee.proxy.bot import Bot


class TesterCases(CasesCheck[TesterOptions]):
    def load(self) -> None:
        with self.course.config.at(*self.at):
            refuse_students_cases(self.game.spec)
        self.program = self.options.run
        super().load()

    def unfit(self, case: Case, source: Source) -> str | None:
        if why := unfit_for_testers(case):
            return why
        if (verdict := judge_script(case)).status != "pass":
            raise source.error(f"our own admin fails this case: {verdict.message}", case.line)
        return None

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        given = work.program(self.options.run), self.settings, self.fingerprint
        return [tester_job(*given, source) for source, _ in self.cases]

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        results = yield self.jobs(work, seed)
        mark, exhibit = self.mark(work, results), (yield from self._one_answer(work, results))
        if not exhibit:
            return mark
        passed = counted(sum(result["passed"] for result in results), "case")
        reason = (
            f"It gives one answer whatever it is shown, so the {passed} for which that answer is "
            "right cannot count."
        )
        loss = Loss(mark.score or 0, reason, [exhibit])
        return Mark(0.0, "It gives the same answer to every case.", [loss, *mark.losses])

    def _one_answer(self, work: Work, results: Sequence[dict[str, Any]]) -> Steps[Exhibit | None]:
        every, answers = [source for source, _ in self.cases], Answers()
        for source, result in zip(every, results, strict=True):
            answers.add(source, result)
        given = work.program(self.options.run), self.settings, self.fingerprint
        if not (proof := (yield from one_answer(*given, answers))):
            return None
        if not proof.turn:
            return Exhibit("", "", [self._recheck(work, "one-answer", every)])
        detail = f"It gave that answer even with this legal turn in such a case:\n{proof.turn}"
        return Exhibit("", detail, [self._recheck(work, "one-answer", proof.cases)])

    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction:
        return self._recheck(work, stem, [case])

    def first_try(self, work: Work) -> Reproduction:
        return self.repeat(work, "first", self.cases[0][0])

    def _recheck(self, work: Work, stem: str, cases: Sequence[Source]) -> Reproduction:
        files = {f"{stem}{f'-{n}' if n else ''}.xml": case.text for n, case in enumerate(cases)}
        run = work.handin.commands.get(self.options.run, self.options.run)
        keys = {"cases": list(files), "run": run}
        return self.handout.recheck(f"{stem}.yml", keys, files, work.handle())


def tester_job(tester: Bot, settings: MatchSettings, fingerprint: str, case: Source) -> Job:
    given = tester, settings, case
    return make_job("tester", (fingerprint, case.text), _ask_tester, *given, game=settings.game)


def _ask_tester(tester: Bot, settings: MatchSettings, case: Source) -> Product:
    limit = time.monotonic() + settings.startup + settings.time.seconds
    verdict = judge_tester(read_case(case, named_game(settings.game)), tester, settings)
    hung = not verdict.actual and time.monotonic() > limit
    return Product(case_result(verdict) | {"hung": hung, "said": verdict.actual})
