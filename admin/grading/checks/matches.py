"""Checks that play matches: `clean-play`, `win-rate` and `scenario`."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from referee.admin.grading.checks.base import Check, try_start
from referee.admin.grading.marks import Exhibit, Loss, Mark, ReplayPage, StoredLog
from referee.admin.grading.rubric_file import MatchesOptions, ScenarioOptions, WinRateOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.log import Log
from referee.admin.match.log_xml import write_log
from referee.admin.match.play import bot_seed
from referee.admin.match.result import DRAW, VICTORY, CalledFoul, as_json
from referee.admin.progress import counted
from referee.admin.series.fixtures import Fixture, make_fixture, play_fixture
from referee.admin.series.statistics import Interval, win_share
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.players.builtin import SOUND_SPECS
from referee.proxy.protocol.rules import DID_NOT_START, STARTUP_TIMEOUT

Options = TypeVar("Options", bound=MatchesOptions)

LOG = "log"
_LOGS_HANDED_OUT = 3  # For each loss of points. They are large; the store keeps them all.
_MOST_EXHIBITS = 40
_EXTRA_BATCHES = 4


class Trial(NamedTuple):
    """What is stored of a match, from the student's side. A new field needs a default."""

    seat: int
    outcome: str
    scores: Sequence[float]
    turns: int
    reason: str
    foul: CalledFoul | None
    case: str | None
    opponent_foul: str | None  # The rule.

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls(**stored)._replace(foul=stored["foul"] and CalledFoul(**stored["foul"]))


class _Setup(NamedTuple):
    number: int  # From 0.
    seats: tuple[int, ...]  # The student's: one, or a whole side of partners.
    opponent: Bot
    fixture: Fixture


class _Judged(NamedTuple):
    setup: _Setup
    key: str
    trial: Trial

    @property
    def worth(self) -> float:
        return {VICTORY: 1.0, DRAW: 0.5}.get(self.trial.outcome, 0.0)


class _Matches(Check[Options]):
    def load(self) -> None:
        self.opponents = []
        for index, spec in enumerate(self.options.against):
            with self.course.config.at(*self.at, "against", index):
                bot = self.course.builder.prepare(spec)
                if not bot.trusted and (foul := try_start(bot, self.settings, 0).result["foul"]):
                    raise InputError(f"the opponent {bot.name} cannot run: {foul}")
            self.opponents.append(bot)

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        return [self._job(work, self.set_up(work, seed, n)) for n in range(self.options.matches)]

    def deal_and_seat(self, number: int) -> tuple[int, int]:
        """Each deal is played from every seat in turn."""
        return divmod(number, self.seats)

    def set_up(self, work: Work, seed: int, number: int) -> _Setup:
        """Opponents change with the deal. The check's name does not count, so it may be changed."""
        options, sides = self.options, self.game.sides(self.seats)
        deal, seat = self.deal_and_seat(number)
        seats = tuple(each for each in range(self.seats) if sides[each] == sides[seat])
        opponent = self.opponents[deal % len(self.opponents)]
        bots = [work.program() if each in seats else opponent for each in range(self.seats)]
        labels = "deal", options.kind, str(options.hidden), *options.against
        seeds = derive(seed, *labels, "", deal), derive(seed, *labels, self.fingerprint, number)
        fixture = make_fixture(deal, seat, self.settings, bots, *seeds)
        return _Setup(number, seats, opponent, fixture)

    def play(self, work: Work, seed: int, numbers: range) -> Steps[list[_Judged]]:
        setups = [self.set_up(work, seed, number) for number in numbers]
        jobs = [self._job(work, setup) for setup in setups]
        trials = map(Trial.from_json, (yield jobs))
        played = list(map(_Judged, setups, (job.key for job in jobs), trials))
        for match in played:
            if foul := match.trial.opponent_foul:
                name = match.setup.opponent.name
                warning = f"the opponent {name} fouled ({foul}) in '{self.name}', and so lost"
                if warning not in self.warnings:
                    self.warnings.append(warning)
        return played

    def exhibits(self, work: Work, matches: Sequence[_Judged]) -> list[Exhibit]:
        shown = enumerate(matches[:_MOST_EXHIBITS])
        return [self._exhibit(work, match, place < _LOGS_HANDED_OUT) for place, match in shown]

    def _exhibit(self, work: Work, match: _Judged, with_log: bool) -> Exhibit:
        (number, seats, opponent, fixture), trial = match.setup, match.trial
        number, handout, commands = number + 1, self.handout, []
        title = f"Match {number}, in seat {seats[0]} against {opponent.name}: "
        if opponent.trusted:  # The instructor's own bots are not handed out.
            bots = [work.handle() if at in seats else opponent.spec for at in range(self.seats)]
            commands.append(handout.play(bots, fixture.seed))
        if foul := trial.foul:
            title += f"{foul.kind} ({foul.rule}) {foul.when}"
            detail = foul.message + (f"\nSent: {foul.evidence}" if foul.evidence else "")
            name, seed = f"match-{number}-foul.xml", bot_seed(fixture.seed, trial.seat)
            commands.append(handout.test(name, trial.case or "", work.handle(), seed))
        else:
            title += trial.outcome
            scores = ", ".join(f"{score:g}" for score in trial.scores)
            detail = f"After {trial.turns} turns: {trial.reason}. Scores by seat: {scores}."
        # An opponent's foul quotes its stderr and its stray output, which may be its source.
        if (commands and not with_log) or (trial.opponent_foul and not opponent.trusted):
            return Exhibit(title, detail, commands)
        log = StoredLog(match.key)
        commands.append(handout.report(f"match-{number}-log.xml", log))
        return Exhibit(title, detail, commands, ReplayPage(f"{handout.folder}-{number}.html", log))

    def _job(self, work: Work, setup: _Setup) -> Job:
        depends_on = self.fingerprint, (self.seats, setup.seats, setup.fixture.seed)
        return make_job("match", depends_on, _play, setup, bots=(work.program(), setup.opponent))


class CleanPlay(_Matches[MatchesOptions]):
    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        played = yield from self.play(work, seed, range(self.options.matches))
        by_rule = defaultdict(list)
        for match in played:
            if foul := match.trial.foul:
                by_rule[f"{foul.kind} ({foul.rule})"].append(match)
        each, clean = self.points / len(played), len(played) - sum(map(len, by_rule.values()))
        losses = [
            Loss(each * len(some), f"{foul} in {_matches(len(some))}.", self.exhibits(work, some))
            for foul, some in by_rule.items()
        ]
        return Mark(each * clean, f"No foul in {clean} of {_matches(len(played))}.", losses)


class WinRate(_Matches[WinRateOptions]):
    def most_batches(self) -> float:
        limit = self.options.max_matches
        return limit / self.options.matches if limit else _EXTRA_BATCHES

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        options = self.options
        most = options.max_matches or options.matches * _EXTRA_BATCHES
        played: list[_Judged] = []
        while len(played) < most:
            numbers = range(len(played), min(len(played) + options.matches, most))
            played += yield from self.play(work, seed, numbers)
            share = _share(played)
            if not share.low < options.at_least < share.high:
                break
        earned = (share.value - options.zero_at) / (options.at_least - options.zero_at)
        score = self.points * min(1.0, max(0.0, earned))
        names = ", ".join(dict.fromkeys(bot.name for bot in self.opponents))
        summary = (
            f"Won {share.value:.1%} of {_matches(len(played))} against {names} "
            f"(95% interval {share.low:.0%} to {share.high:.0%})."
        )
        if draws := sum(match.trial.outcome == DRAW for match in played):
            summary += f" That counts {counted(draws, 'draw')} as half a win each."
        if len(played) > options.matches:
            summary += " It played extra matches, because it was close to the line."
        if earned >= 1:
            return Mark(score, summary)
        reason = (
            f"Full marks need {options.at_least:.0%}, and {options.zero_at:.0%} earns nothing. "
            "Some of the matches that it did not win:"
        )
        lost = sorted((m for m in played if m.worth < 1), key=lambda m: not m.trial.foul)
        exhibits = self.exhibits(work, lost[:_LOGS_HANDED_OUT])
        return Mark(score, summary, [Loss(self.points - score, reason, exhibits)])


class ScenarioCheck(_Matches[ScenarioOptions]):
    def load(self) -> None:
        config = self.course.config
        if not (self.settings.triggers or self.settings.position):
            raise config.error(self.at, "a scenario needs 'triggers', a 'position' or both")
        if self.options.seat >= self.seats:
            message = f"'seat' must be from 0 to {self.seats - 1}"
            raise config.error((*self.at, "seat"), message)
        super().load()

    def deal_and_seat(self, number: int) -> tuple[int, int]:
        return number, self.options.seat

    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        played = yield from self.play(work, seed, range(self.options.matches))
        failed = [match for match in played if match.worth < 1]
        won, needed = len(played) - len(failed), self.options.at_least
        score = self.points * min(1.0, won / len(played) / needed)
        summary = f"Won the mission in {won} of {_matches(len(played))}."
        if score >= self.points:
            return Mark(score, summary)
        reason = f"Full marks need victory in {needed:.0%} of the matches. A draw is not enough."
        exhibits = self.exhibits(work, failed[: 2 * _LOGS_HANDED_OUT])
        return Mark(score, summary, [Loss(self.points - score, reason, exhibits)])


def _share(played: Sequence[_Judged]) -> Interval:
    deals = defaultdict(list)
    for match in played:
        deals[match.setup.fixture.seed].append(match.worth)
    return win_share(deals.values())


def _matches(count: int) -> str:
    return counted(count, "match")


def _play(setup: _Setup) -> Product:
    return play_fixture(setup.fixture, partial(_students_part, setup)).kept


def _students_part(setup: _Setup, log: Log) -> Product:
    _, seats, opponent, _ = setup
    result, players = log.result, log.result.players
    seat = next((seat for seat in seats if players[seat].foul), seats[0])
    theirs = [p.foul.rule for other, p in enumerate(players) if p.foul and other not in seats]
    if DID_NOT_START.name in theirs or STARTUP_TIMEOUT.name in theirs:
        raise RefereeError(f"the opponent {opponent.name} did not start")
    if theirs and opponent.trusted and opponent.spec in SOUND_SPECS:  # Luck would set the mark.
        limit = f"'time: {log.settings.time}'"
        raise RefereeError(f"{opponent.spec} could not keep to {limit}; allow more")
    own, scores = players[seat], [player.score for player in players]
    fouls = own.foul, log.cases.get(seat), next(iter(theirs), None)
    trial = Trial(seat, own.outcome, scores, result.turns, result.reason, *fouls)
    own_stderr = {seat: text for seat, text in log.stderr.items() if seat in seats}
    return Product(as_json(trial), {LOG: write_log(log._replace(stderr=own_stderr))})
