"""`tester-cases`: the instructor's XML cases, against a student's own admin."""

import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import Any

from referee.admin.cases.judging import ask_player, judge_script
from referee.admin.cases.reading import ESAC, Case, read_case
from referee.admin.cases.tester import judge_tester, unfit_for_testers
from referee.admin.grading.checks.cases import CasesCheck, case_result
from referee.admin.grading.marks import Exhibit, Loss, Mark, Reproduction
from referee.admin.grading.rubric_file import TesterOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import counted
from referee.engine.files.text import Source
from referee.engine.files.units import TimeControl
from referee.engine.game_files import refuse_students_cases
from referee.engine.registry import named_game
from referee.proxy.bot import Bot
from referee.proxy.players.builtin import builtin_bot

_CONTROLS = 3  # So that one turn which it happens to get wrong does not cost a tester everything.
_CONTROL_TRIES = 8
_AMPLE_SECONDS = 30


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
        """The proof, if there is any, that the tester passed its cases without reading them."""
        pairs = zip(self.cases, results, strict=True)
        passed = [each for each, result in pairs if result["passed"]]
        if len({(case.root, *case.expected) for _, case in passed}) != 1:
            return None
        verdict, said = passed[0][1].root, {result.get("said") for result in results}
        if said - {verdict, None}:
            return None
        sources = [source for source, _ in passed[:_CONTROLS]]
        given = work.program(self.options.run), self.settings, sources
        depends_on, game = (self.fingerprint, [each.text for each in sources]), self.game.spec
        (found,) = yield [make_job("controls", depends_on, _ask_controls, *given, game=game)]
        if found["told_apart"]:
            return None
        if turns := found["turns"]:
            detail = f"It gave that answer even with this legal turn in such a case:\n{turns[0]}"
            return Exhibit("", detail, [self._recheck(work, "one-answer", sources)])
        # No other turn could be played there, so only the rubric's own cases can show it.
        if said == {verdict} != {ESAC} and len(passed) < len(results):
            every = [source for source, _ in self.cases]
            return Exhibit("", "", [self._recheck(work, "one-answer", every)])
        return None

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


def _ask_controls(tester: Bot, settings: MatchSettings, sources: Sequence[Source]) -> Product:
    """A tester that "passes" a control has given its one answer where that is wrong."""
    cases = [read_case(source, named_game(settings.game)) for source in sources]
    turns = []
    for control in islice(_controls(cases, settings), _CONTROLS):
        if judge_tester(control, tester, settings).status != "pass":
            return Product({"turns": [], "told_apart": True})
        turns.append(b"".join(step for step in control.script if isinstance(step, bytes)).decode())
    return Product({"turns": turns, "told_apart": False})


def _controls(cases: Sequence[Case], settings: MatchSettings) -> Iterator[Case]:
    """The cases, with legal turns for scripts, and still expecting what they did."""
    playable = [case for case in cases if not case.setup.unplayable()]
    patient = settings._replace(time=TimeControl(_AMPLE_SECONDS), startup=_AMPLE_SECONDS)
    for seed, case in enumerate(islice(cycle(playable), _CONTROL_TRIES)):
        _, talk = ask_player(case, builtin_bot("random"), patient, seed)
        control = case._replace(script=[said + b"\n" for said in talk.said], rule=None)
        if not talk.foul and judge_script(control).status == "fail":
            yield control
