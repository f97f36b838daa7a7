"""`probe`: a search for situations that break the bot."""

from collections.abc import Sequence

from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Exhibit, Loss, Mark
from referee.admin.grading.rubric_file import ProbeOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import counted
from referee.engine.seeds import derive
from referee.proxy.bot import Bot


class Probe(Check[ProbeOptions]):
    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        search = derive(seed, "probe", str(self.hidden)), self.options.situations
        given = work.program(), self.settings, *search
        return [make_job("probe", (self.fingerprint, search), _search, *given)]

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        (result,) = yield self.jobs(work, seed)
        score, losses = self.points, []
        for number, found in enumerate(result["findings"], 1):
            cost = min(score, self.points * self.options.per_finding)
            score -= cost
            name = f"{number}-{found['rule']}.xml"
            command = self.handout.test(name, found["case"], work.handle())
            exhibit = Exhibit("The smallest situation found", found["message"], [command])
            losses.append(Loss(cost, f"{found['kind']} ({found['rule']}).", [exhibit]))
        if not losses:
            return Mark(score, "No awkward situation broke it.")
        return Mark(score, f"Awkward situations broke it in {counted(len(losses), 'way')}.", losses)


def _search(bot: Bot, settings: MatchSettings, seed: int, situations: int | None) -> Product:
    from referee.admin.cases.probe import DEFAULT_SITUATIONS, probe

    findings = probe(bot, settings, seed, situations or DEFAULT_SITUATIONS)
    return Product({"findings": [finding._asdict() for finding in findings]})
