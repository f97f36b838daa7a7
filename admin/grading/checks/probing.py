"""`probe`: a search for situations that break the bot."""

from collections.abc import Sequence
from typing import Any

from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark
from referee.admin.grading.rubric_file import ProbeOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.engine.files.units import counted
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.protocol.dialects import dialect_for

_RESIGNED = "resigned"
_ENOUGH_SITUATIONS = 10  # In fewer, a bot with one flaw may well meet it every time.


class Probe(Check[ProbeOptions]):
    def load(self) -> None:
        self._dialect = dialect_for(self.game.for_deal(0))
        with self.course.config.at(*self.at):
            self._dialect.edge_case_setup(min, self.settings.position)  # It may refuse the game.

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        search = derive(seed, "probe", str(self.hidden)), self.options.situations
        given = work.program(), self.settings, *search
        depends_on, game = (self.fingerprint, search), self.game.spec
        return [make_job("probe", depends_on, _search, *given, game=game, upgrade=self._upgraded)]

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        (result,) = yield self.jobs(work, seed)
        score, losses = self.points, []
        for number, found in enumerate(result["findings"], 1):
            share, reason = self.options.per_finding, f"{found['kind']} ({found['rule']})."
            if found["rule"] == _RESIGNED:
                reason = "It resigns where it should make a move."
            if (found["rule"] == _RESIGNED or self._is_thorough()) and not result["ever_played"]:
                share, reason = 1, f"{reason} It made a legal move in no situation at all."
            cost = min(score, self.points * share)
            score -= cost
            name = f"{number}-{found['rule']}.xml"
            command = self.handout.test(name, found["case"], work.handle())
            exhibit = Exhibit("The smallest situation found", found["message"], [command])
            losses.append(Loss(cost, reason, [exhibit]))
        if not losses:
            return Mark(score, "No awkward situation broke it.")
        return Mark(score, f"Awkward situations broke it in {counted(len(losses), 'way')}.", losses)

    def _is_thorough(self) -> bool:
        return (self.options.situations or _ENOUGH_SITUATIONS) >= _ENOUGH_SITUATIONS

    def _upgraded(self, old: Product) -> dict[str, Any] | None:
        """Version 1.0 took a resignation for a legal move, and did not note whether any came."""
        if "RESIGN" in self._dialect.grammar or (old.result["findings"] and self._is_thorough()):
            return None
        return old.result | {"ever_played": True}


def _search(bot: Bot, settings: MatchSettings, seed: int, situations: int | None) -> Product:
    from referee.admin.cases.probe import DEFAULT_SITUATIONS, Search

    search = Search(bot, settings, seed, situations or DEFAULT_SITUATIONS, None)
    findings = [finding._asdict() for finding in search.run()]
    played = any(verdict.status == "pass" for verdict in search.verdicts.values())
    return Product({"findings": findings, "ever_played": played})
