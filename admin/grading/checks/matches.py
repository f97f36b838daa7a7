"""Checks that play matches: `clean-play`, `win-rate` and `scenario`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from referee.admin.grading.checks.base import Check, try_start
from referee.admin.grading.marks import Exhibit, Loss, Mark, Replay, StoredLog
from referee.admin.grading.rubric_file import MatchesOptions, ScenarioOptions, WinRateOptions
from referee.admin.grading.scheduler import Job, Product, Steps, make_job
from referee.admin.grading.work import Work
from referee.admin.match.play import play_match
from referee.admin.match.result import DRAW, VICTORY
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import counted
from referee.admin.series.share import Share, win_share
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


class Fixture(NamedTuple):
    number: int  # From 0.
    deal: int
    seed: int
    seats: tuple[int, ...]  # The student's: one, or a whole side of partners.
    opponent: Bot


class Played(NamedTuple):
    fixture: Fixture
    key: str
    result: dict[str, Any]

    @property
    def worth(self) -> float:
        return {VICTORY: 1.0, DRAW: 0.5}.get(self.result["outcome"], 0.0)


class _Matches(Check[Options]):
    def load(self) -> None:
        self.opponents = []
        for index, spec in enumerate(self.options.against):
            with self.course.config.at(*self.at, "against", index):
                bot = self.course.builder.prepare(spec)
                if not bot.trusted and (foul := try_start(bot, self.settings, 0).result["foul"]):
                    raise InputError(f"the opponent {bot.name} cannot run: {foul}")
            self.opponents.append(bot)
        # Without a sandbox a bot could remember the cards, so it never meets a deal twice.
        self._remembers = self.game.hidden and self.settings.sandbox == "none"

    def jobs(self, work: Work, seed: int) -> Sequence[Job]:
        return [self._job(work, self.fixture(seed, n)) for n in range(self.options.matches)]

    def fixture(self, seed: int, number: int) -> Fixture:
        """Each deal is played from every seat in turn. Opponents change with the deal."""
        table, seat = divmod(number, self.seats)
        return self.seated(seed, number, table, seat)

    def seated(self, seed: int, number: int, table: int, seat: int) -> Fixture:
        """Deals do not depend on the check's name, so renaming it changes no mark."""
        options, sides = self.options, self.game.sides(self.seats)
        deal, apart = (number, self.fingerprint) if self._remembers else (table, "")
        labels = options.kind, options.hidden, *options.against, apart, deal
        seats = tuple(each for each in range(self.seats) if sides[each] == sides[seat])
        opponent = self.opponents[table % len(self.opponents)]
        return Fixture(number, deal, derive(seed, "deal", *map(str, labels)), seats, opponent)

    def play(self, work: Work, seed: int, numbers: range) -> Steps[list[Played]]:
        fixtures = [self.fixture(seed, number) for number in numbers]
        jobs = [self._job(work, fixture) for fixture in fixtures]
        results = yield jobs
        played = list(map(Played, fixtures, (job.key for job in jobs), results))
        for match in played:
            if foul := match.result["opponent_foul"]:
                name = match.fixture.opponent.name
                warning = f"the opponent {name} fouled ({foul}) in '{self.name}', and so lost"
                if warning not in self.warnings:
                    self.warnings.append(warning)
        return played

    def exhibits(self, work: Work, matches: Sequence[Played]) -> list[Exhibit]:
        shown = enumerate(matches[:_MOST_EXHIBITS])
        return [self._exhibit(work, match, place < _LOGS_HANDED_OUT) for place, match in shown]

    def _exhibit(self, work: Work, match: Played, with_log: bool) -> Exhibit:
        fixture, result, handout = match.fixture, match.result, self.handout
        number, opponent, commands = fixture.number + 1, fixture.opponent, []
        title = f"Match {number}, in seat {fixture.seats[0]} against {opponent.name}: "
        if opponent.trusted:  # The instructor's own bots are not handed out.
            seats = range(self.seats)
            bots = [work.handle() if seat in fixture.seats else opponent.spec for seat in seats]
            commands.append(handout.play(bots, fixture.seed))
        if foul := result["foul"]:
            when = f"in turn {foul['turn']}" if foul["turn"] else "before play"
            title += f"{foul['kind']} ({foul['rule']}) {when}"
            detail = foul["message"] + (f"\nSent: {foul['evidence']}" if foul["evidence"] else "")
            bot_seed = derive(fixture.seed, "bot", result["seat"]) % 2**31
            name = f"match-{number}-foul.xml"
            commands.append(handout.test(name, result["case"], work.handle(), bot_seed))
        else:
            title += result["outcome"]
            scores = ", ".join(f"{score:g}" for score in result["scores"])
            detail = f"After {result['turns']} turns: {result['reason']}. Scores by seat: {scores}."
        # An opponent's foul quotes its stderr and its stray output, which may be its source.
        if (commands and not with_log) or (result["opponent_foul"] and not opponent.trusted):
            return Exhibit(title, detail, commands)
        log = StoredLog(match.key)
        commands.append(handout.report(f"match-{number}-log.xml", log))
        return Exhibit(title, detail, commands, Replay(f"{handout.folder}-{number}.html", log))

    def _job(self, work: Work, fixture: Fixture) -> Job:
        table = self.seats, fixture.seats, fixture.seed
        bots = work.program(), fixture.opponent
        return make_job("match", (self.fingerprint, table), _play, *bots, self.settings, *table)


class CleanPlay(_Matches[MatchesOptions]):
    def judge(self, work: Work, seed: int) -> Steps[Mark]:
        played = yield from self.play(work, seed, range(self.options.matches))
        by_rule = defaultdict(list)
        for match in played:
            if foul := match.result["foul"]:
                by_rule[f"{foul['kind']} ({foul['rule']})"].append(match)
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
        played: list[Played] = []
        while len(played) < most:
            numbers = range(len(played), min(len(played) + options.matches, most))
            played += yield from self.play(work, seed, numbers)
            share = _share(played)
            if not share.low < options.at_least < share.high:
                break
        earned = (share.share - options.zero_at) / (options.at_least - options.zero_at)
        score = self.points * min(1.0, max(0.0, earned))
        names = ", ".join(dict.fromkeys(bot.name for bot in self.opponents))
        summary = (
            f"Won {share.share:.1%} of {_matches(len(played))} against {names} "
            f"(95% interval {share.low:.0%} to {share.high:.0%})."
        )
        if draws := sum(match.result["outcome"] == DRAW for match in played):
            summary += f" That counts {counted(draws, 'draw')} as half a win each."
        if len(played) > options.matches:
            summary += " It played extra matches, because it was close to the line."
        if earned >= 1:
            return Mark(score, summary)
        reason = (
            f"Full marks need {options.at_least:.0%}, and {options.zero_at:.0%} earns nothing. "
            "Some of the matches that it did not win:"
        )
        lost = sorted((m for m in played if m.worth < 1), key=lambda m: not m.result["foul"])
        exhibits = self.exhibits(work, lost[:_LOGS_HANDED_OUT])
        return Mark(score, summary, [Loss(self.points - score, reason, exhibits)])


class Scenario(_Matches[ScenarioOptions]):
    def load(self) -> None:
        config = self.course.config
        if not (self.settings.triggers or self.settings.position):
            raise config.error(self.at, "a scenario needs 'triggers', a 'position' or both")
        if self.options.seat >= self.seats:
            message = f"'seat' must be from 0 to {self.seats - 1}"
            raise config.error((*self.at, "seat"), message)
        super().load()

    def fixture(self, seed: int, number: int) -> Fixture:
        return self.seated(seed, number, number, self.options.seat)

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


def _share(played: Sequence[Played]) -> Share:
    deals = defaultdict(list)
    for match in played:
        deals[match.fixture.deal].append(match.worth)
    return win_share(deals.values())


def _matches(count: int) -> str:
    return counted(count, "match", "matches")


def _play(
    bot: Bot, opponent: Bot, settings: MatchSettings, size: int, seats: Sequence[int], seed: int
) -> Product:
    bots = [bot if seat in seats else opponent for seat in range(size)]
    log = play_match(settings, bots, seed)
    players = log.result.players
    seat = next((seat for seat in seats if players[seat].foul), seats[0])
    foul = players[seat].foul
    theirs = [p.foul.rule for other, p in enumerate(players) if p.foul and other not in seats]
    if DID_NOT_START.name in theirs or STARTUP_TIMEOUT.name in theirs:
        raise RefereeError(f"the opponent {opponent.name} did not start")
    if theirs and opponent.trusted and opponent.spec in SOUND_SPECS:  # Luck would set the mark.
        raise RefereeError(f"{opponent.spec} could not keep to 'time: {settings.time}'; allow more")
    result = {
        "seat": seat,
        "outcome": players[seat].outcome,
        "scores": [player.score for player in players],
        "turns": log.result.turns,
        "reason": log.result.reason,
        "foul": foul and foul._asdict(),
        "case": log.cases.get(seat),
        "opponent_foul": theirs[0] if theirs else None,
    }
    own_stderr = {seat: text for seat, text in log.stderr.items() if seat in seats}
    return Product(result, {LOG: log._replace(stderr=own_stderr).to_xml()})
