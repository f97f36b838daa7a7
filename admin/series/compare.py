"""Plays two bots against each other on paired deals until a sequential test decides."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from referee.admin.match.log import Log
from referee.admin.match.result import VICTORY, PlayerResult, Result
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress, Reporter
from referee.admin.series.fixtures import Finished, Fixture, make_fixture, play_series, tally
from referee.admin.series.pools.pool import Done, Pool
from referee.admin.series.scores import FoulRule, is_offender
from referee.admin.series.seating import rotations
from referee.admin.series.starts import Starts
from referee.admin.series.statistics import FEW_DEALS, Interval, elo_lead, mean_score, win_share
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.game import Game
from referee.engine.kinds import Measure, can_be_lost, default_measure, lowest_score
from referee.engine.seeds import derive, shuffled
from referee.proxy.bot import Bot

_FAILED_DEALS_IN_A_ROW = 3
_TIE_BREAK = 1e-12


class FoulCount(NamedTuple):
    name: str
    kind: str
    rule: str
    matches: int
    message: str  # Of the first, with its seed and seating.
    seed: int
    seating: tuple[str, ...]


@dataclass
class Comparison:
    """Everything is from the first bot's point of view."""

    names: tuple[str, str]
    seed: int
    margin: float
    rule: FoulRule | None = None  # Given where the score is the measure.
    verdict: str = "undecided"
    deals: list[list[float]] = field(default_factory=list)  # Each result, from 0 to 1.
    fouls: dict[tuple[str, str], FoulCount] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # One for each deal that was left out.
    _played: list[list[Sequence[PlayerResult]]] = field(default_factory=list)  # By deal.
    _courses: set[object] = field(default_factory=set)

    @property
    def matches(self) -> int:
        return sum(map(len, self._played))

    @property
    def share(self) -> Interval:
        return win_share(self.deals)

    @property
    def repetitive(self) -> bool:
        """Whether every deal seems to have been the same games again."""
        return len(self.deals) > 1 and len(self._courses) == 1 and not self.fouls

    @property
    def shares_scores(self) -> bool:
        """Whether the bots met, and always got the same score, as in a cooperative game."""
        met = [seats for deal in self._played for seats in deal if len({s.name for s in seats}) > 1]
        return bool(self.rule and met) and all(len({s.score for s in seats}) == 1 for seats in met)

    def add(self, results: Sequence[Result]) -> float:
        """One deal. Gives what the sequential test takes of it."""
        self._played.append(deal := [result.players for result in results])
        if self.rule:
            for seats in deal:
                self.rule.add(seats)
        lead = self._lead(deal)
        if len({seat.name for seat in deal[0]}) > 1:
            self.deals.append(list(map(self._share_of, deal)))
        else:  # They played apart, so the deal goes to the one that did better.
            ours, theirs = (seats[0].outcome == VICTORY for seats in deal)
            gap = lead if self.rule else ours - theirs
            self.deals.append([(gap > 0) + (gap == 0) / 2])
        course = ((r.turns, *((p.name, p.score) for p in r.players)) for r in results)
        self._courses.add(frozenset(course))
        for result in results:
            seating = tuple(player.name for player in result.players)
            called = {(p.name, p.foul.rule): p.foul for p in result.players if p.foul}
            for (name, rule), foul in called.items():
                first = FoulCount(name, foul.kind, rule, 0, foul.message, result.seed, seating)
                count = self.fouls.get((name, rule), first)
                self.fouls[name, rule] = count._replace(matches=count.matches + 1)
        return lead if self.rule else fmean(self.deals[-1])

    def scores(self) -> tuple[Interval, Interval, Interval]:
        """The mean score of each bot, and the first one's lead."""
        ours, theirs = zip(*map(self._means, self._played), strict=True)
        leads = [a - b for a, b in zip(ours, theirs, strict=True)]
        return mean_score(ours), mean_score(theirs), mean_score(leads)

    def to_json(self) -> dict[str, Any]:
        outcomes = Counter((s > 0.5) - (s < 0.5) for deal in self.deals for s in deal)
        *scores, lead = (figure.to_json() for figure in self.scores())
        return {
            "verdict": self.verdict,
            "matches": self.matches,
            "players": list(self.names),
            "seed": self.seed,
            "margin": self.margin,
            "deals": len(self.deals),
            "wins": outcomes[1],
            "draws": outcomes[0],
            "losses": outcomes[-1],
            "share": self.share.to_json(),
            "elo": {key: elo_lead(share) for key, share in self.share._asdict().items()},
            "rank_by": "score" if self.rule else "wins",
            "scores": scores,
            "score_lead": lead,
            "score_rough": len(self.deals) < FEW_DEALS,
            "fouls": [count._asdict() for count in self.fouls.values()],
            "errors": self.errors,
        }

    def _share_of(self, seats: Sequence[PlayerResult]) -> float:
        ours, theirs = ([seat.rank for seat in seats if seat.name == name] for name in self.names)
        return fmean((a < b) + (a == b) / 2 for a in ours for b in theirs)

    def _means(self, deal: Sequence[Sequence[PlayerResult]]) -> list[float]:
        scores = defaultdict(list)
        for seats in deal:
            counted = self.rule.counted(seats) if self.rule else [seat.score for seat in seats]
            for seat, score in zip(seats, counted, strict=True):
                scores[seat.name].append(score)
        return [fmean(scores[name]) for name in self.names]

    def _lead(self, deal: Sequence[Sequence[PlayerResult]]) -> float:
        """Level on score, the bot that offends less leads, or one that always crashes could tie."""
        ours, theirs = self._means(deal)
        offences = Counter(seat.name for seats in deal for seat in seats if is_offender(seat))
        return ours - theirs or _TIE_BREAK * (offences[self.names[1]] - offences[self.names[0]])


def fewest_seats(game: Game) -> int:
    return min((seats for seats in game.seats if seats > 1), default=1)


def compare(
    game: Game,
    settings: MatchSettings,
    bots: Sequence[Bot],
    pool: Pool,
    reporter: Reporter,
    *,
    seed: int,
    margin: float,
    max_matches: int,
    starts: Starts,
    rank_by: Measure | None = None,
) -> Comparison:
    """The two bots' names differ."""
    from referee.admin.series.sprt import SequentialScoreTest, SequentialTest  # It loads SciPy.

    seats = fewest_seats(game)
    by_score = (rank_by or default_measure(game, seats)) == "score"
    seatings = _seatings(game, seats, by_score)
    if max_matches < len(seatings):
        raise InputError(f"one deal takes {len(seatings)} matches; allow at least that many")
    deals = max_matches // len(seatings)
    starts = starts._replace(book=shuffled(starts.book, derive(seed, "openings")))

    def fixtures() -> Iterator[Fixture]:
        for deal in range(deals):
            start = starts.for_deal(settings, seats, deal, derive(seed, "deal", deal, 0))
            for rotation, seating in enumerate(seatings):
                seeds = derive(seed, "deal", deal, 0), derive(seed, "deal", deal, rotation)
                yield make_fixture(deal, rotation, start, [bots[bot] for bot in seating], *seeds)

    rule = FoulRule(lowest_score(game, seats)) if by_score else None
    comparison = Comparison((bots[0].name, bots[1].name), seed, margin, rule)
    test, failures = (SequentialScoreTest if by_score else SequentialTest)(margin), 0
    with Progress(reporter, deals * len(seatings), "matches at most") as progress:
        ended = play_series(pool, fixtures(), _keep_nothing)
        for results in _deal_by_deal(ended, len(seatings), progress):
            if isinstance(results, str):
                comparison.errors.append(results)
                failures += 1
                if failures == min(deals, _FAILED_DEALS_IN_A_ROW):
                    raise RefereeError(results)
                continue
            failures = 0
            test.add(comparison.add(results))
            if test.verdict:
                comparison.verdict = test.verdict
                break
    return comparison


def _seatings(game: Game, seats: int, by_score: bool) -> list[tuple[int, ...]]:
    """Which bot takes each seat in each match of a deal: alternate sides, or all seats in turn."""
    sides = list(game.sides(seats))
    if len(set(sides)) > 1:
        table = [sorted(set(sides)).index(side) % 2 for side in sides]
        return list(dict.fromkeys(rotations(table, sides)))
    if by_score or (seats == 1 and can_be_lost(game, seats)):
        return [(0,) * seats, (1,) * seats]
    raise InputError(
        f"{game.name} has only one side, so nobody can beat anybody; add --rank-by score"
    )


def _deal_by_deal(
    ended: Iterable[Done[Fixture, Finished[None]]], rotations: int, progress: Progress
) -> Iterator[list[Result] | str]:
    """The results of deal 0, then of deal 1, and so on; or for a deal, our own error.

    Taking deals as they end would favour quick ones, and depend on the number of workers.
    """
    waiting: dict[int, list[Done[Fixture, Finished[None]]]] = {}
    due = 0
    for done in ended:
        tally(done, progress)
        waiting.setdefault(done.job.deal, []).append(done)
        while len(waiting.get(due, ())) == rotations:
            deal = sorted(waiting.pop(due), key=lambda each: each.job.rotation)
            errors = [str(each.error) for each in deal if not each.value]
            yield errors[0] if errors else [each.value.result for each in deal if each.value]
            due += 1


def _keep_nothing(log: Log) -> None:
    pass
