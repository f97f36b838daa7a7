"""The instructor's XML cases, and `player-cases`, which tries them on a student's bot."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any, TypeVar

from referee.admin.cases.judging import judge_player
from referee.admin.cases.reading import MAX_BYTES, Case, find_cases, read_case
from referee.admin.cases.verdict import Verdict
from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.rubric_file import CasesOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.engine.files.text import Source, read_source
from referee.engine.files.units import counted
from referee.engine.files.writing import file_stem
from referee.engine.foul import Kind
from referee.engine.registry import named_game
from referee.proxy.bot import Bot
from referee.proxy.protocol.exchange import TURN

Options = TypeVar("Options", bound=CasesOptions)


class CasesCheck(Check[Options]):
    def load(self) -> None:
        config, self.cases = self.course.config, list[tuple[Source, Case]]()
        with config.at(*self.at, "cases"):
            for path in find_cases(map(config.path, self.options.cases)):
                source = read_source(path, MAX_BYTES)
                case = read_case(source, named_game(self.game.spec))
                if why := self._other_game(case) or self.unfit(case, source):
                    self.warn(f"'{self.name}' leaves out {path}: {why}")
                else:
                    self.cases.append((Source(path.name, source.text), case))
        if not self.cases:
            why = f" ({self.warnings[-1]})" if self.warnings else ""
            raise config.error((*self.at, "cases"), f"there is no usable *.xml case here{why}")

    def _other_game(self, case: Case) -> str | None:
        found, wanted = case.game.name, self.game.name
        return None if found == wanted else f"it is for {found}, and the check is for {wanted}"

    def named_files(self) -> list[str]:
        return [*super().named_files(), *self.options.cases]

    @abstractmethod
    def unfit(self, case: Case, source: Source) -> str | None:
        """Why this check cannot use the case, if so."""

    @abstractmethod
    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        """One for each case."""

    @abstractmethod
    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction: ...

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        return self.mark(work, (yield self.jobs(work, seed)))

    def mark(self, work: Work, results: Sequence[dict[str, Any]]) -> Mark:
        each, losses = self.points / len(self.cases), []
        for number, ((case, _), result) in enumerate(zip(self.cases, results, strict=True), 1):
            if not result["passed"]:
                command = self.repeat(work, f"{number}-{file_stem(PurePath(case.name).stem)}", case)
                exhibit = Exhibit("", result["message"], [command])
                losses.append(Loss(each, f"It fails {case.name}.", [exhibit]))
        passed = len(self.cases) - len(losses)
        return Mark(each * passed, f"Passed {passed} of {counted(len(results), 'case')}.", losses)


class PlayerCases(CasesCheck[CasesOptions]):
    def unfit(self, case: Case, source: Source) -> str | None:
        return case.setup.unplayable() if case.moment == TURN else None

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        return [
            make_job(
                "player",
                (self.fingerprint, source.text),
                _ask_player,
                *(work.program(), self.settings, source),
                game=self.game.spec,
                upgrade=_if_failed if _passed_by_resigning(case) else None,
            )
            for source, case in self.cases
        ]

    def repeat(self, work: Work, stem: str, case: Source) -> Reproduction:
        return self.handout.test(f"{stem}.xml", case.text, work.handle())


def _passed_by_resigning(case: Case) -> bool:
    """Whether version 1.0 would have let that pass."""
    return "RESIGN" in case.dialect.grammar and case.moment == TURN and not case.expected


def _if_failed(old: Product) -> dict[str, Any] | None:
    return None if old.result["passed"] else old.result


def _ask_player(bot: Bot, settings: MatchSettings, case: Source) -> Product:
    verdict = judge_player(read_case(case, named_game(settings.game)), bot, settings)
    return Product(case_result(verdict))


def case_result(verdict: Verdict) -> dict[str, object]:
    message = verdict.message
    if verdict.differences and verdict.actual in Kind.__members__:
        message = f"Expected {verdict.differences[0].expected}. Instead: {message}"
    return {"passed": verdict.status == "pass", "message": message}
