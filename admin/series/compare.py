"""Plays two bots against each other on paired deals until a sequential test decides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from referee.admin.match.log import Log
from referee.admin.match.result import Result
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress, Reporter
from referee.admin.series.fixtures import Finished, Fixture, make_fixture, play_series, tally
from referee.admin.series.pools.pool import Done, Pool
from referee.admin.series.seating import rotations
from referee.admin.series.statistics import Interval, elo_lead, win_share
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.game import Game
from referee.engine.seeds import derive, shuffled
from referee.proxy.bot import Bot

_FAILED_DEALS_IN_A_ROW = 3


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
    verdict: str = "undecided"
    deals: list[list[float]] = field(default_factory=list)
    fouls: dict[tuple[str, str], FoulCount] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)  # One for each deal that was left out.
    _courses: set[object] = field(default_factory=set)

    @property
    def matches(self) -> int:
        return sum(map(len, self.deals))

    @property
    def share(self) -> Interval:
        return win_share(self.deals)

    @property
    def repetitive(self) -> bool:
        """Whether every deal seems to have been the same games again."""
        return len(self.deals) > 1 and len(self._courses) == 1 and not self.fouls

    def add(self, results: Sequence[Result]) -> None:
        self.deals.append([self._score(result) for result in results])
        course = ((r.turns, *((p.name, p.score) for p in r.players)) for r in results)
        self._courses.add(frozenset(course))
        for result in results:
            seating = tuple(player.name for player in result.players)
            called = {(p.name, p.foul.rule): p.foul for p in result.players if p.foul}
            for (name, rule), foul in called.items():
                first = FoulCount(name, foul.kind, rule, 0, foul.message, result.seed, seating)
                count = self.fouls.get((name, rule), first)
                self.fouls[name, rule] = count._replace(matches=count.matches + 1)

    def to_json(self) -> dict[str, Any]:
        outcomes = Counter((s > 0.5) - (s < 0.5) for deal in self.deals for s in deal)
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
            "fouls": [count._asdict() for count in self.fouls.values()],
            "errors": self.errors,
        }

    def _score(self, result: Result) -> float:
        ours, theirs = ([p.rank for p in result.players if p.name == name] for name in self.names)
        return fmean((a < b) + (a == b) / 2 for a in ours for b in theirs)


def fewest_seats(game: Game) -> int:
    return min((seats for seats in game.seats if seats > 1), default=2)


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
    openings: Sequence[str] = (),
) -> Comparison:
    """The two bots, whose names differ, take alternate sides of the smallest table."""
    from referee.admin.series.sprt import SequentialTest  # It loads SciPy.

    sides = list(game.sides(fewest_seats(game)))
    if len(set(sides)) < 2:
        raise InputError(f"{game.name} has only one side, so nobody can beat anybody")
    table = [sorted(set(sides)).index(side) % 2 for side in sides]
    seatings = list(dict.fromkeys(rotations(table, sides)))
    if max_matches < len(seatings):
        raise InputError(f"one deal takes {len(seatings)} matches; allow at least that many")
    deals = max_matches // len(seatings)
    positions = shuffled(openings or [settings.position], derive(seed, "openings"))

    def fixtures() -> Iterator[Fixture]:
        for deal in range(deals):
            start = settings._replace(position=positions[deal % len(positions)])
            for rotation, seating in enumerate(seatings):
                seeds = derive(seed, "deal", deal, 0), derive(seed, "deal", deal, rotation)
                yield make_fixture(deal, rotation, start, [bots[bot] for bot in seating], *seeds)

    comparison = Comparison((bots[0].name, bots[1].name), seed, margin)
    test, failures = SequentialTest(margin), 0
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
            comparison.add(results)
            test.add(fmean(comparison.deals[-1]))
            if test.verdict:
                comparison.verdict = test.verdict
                break
    return comparison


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
