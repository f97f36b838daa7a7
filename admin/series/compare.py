"""Plays two bots against each other on paired deals until a sequential test decides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from referee.admin.contest.formats import rotations
from referee.admin.match.play import play_match
from referee.admin.match.result import Result
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress
from referee.admin.series.elo import elo_lead
from referee.admin.series.pools.pool import Pool
from referee.admin.series.share import Share, win_share
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.game import Game
from referee.engine.seeds import derive, shuffled
from referee.proxy.bot import Bot

_FAILED_DEALS_IN_A_ROW = 3


class Fixture(NamedTuple):
    deal: int
    settings: MatchSettings
    bots: tuple[Bot, ...]
    seed: int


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
    def share(self) -> Share:
        return win_share(self.deals)

    @property
    def repetitive(self) -> bool:
        """Whether every deal seems to have been the same games again."""
        return len(self.deals) > 1 and len(self._courses) == 1 and not self.fouls

    def add(self, results: Sequence[Result]) -> None:
        self.deals.append([self._score(result) for result in results])
        self._courses.add(
            frozenset((r.turns, *((p.name, p.score) for p in r.players)) for r in results)
        )
        for result in results:
            seating = tuple(player.name for player in result.players)
            called = {(p.name, p.foul.rule): p.foul for p in result.players if p.foul}
            for (name, rule), foul in called.items():
                first = FoulCount(name, foul.kind, rule, 0, foul.message, result.seed, seating)
                count = self.fouls.get((name, rule), first)
                self.fouls[name, rule] = count._replace(matches=count.matches + 1)

    def to_json(self) -> dict[str, Any]:
        outcomes = Counter((s > 0.5) - (s < 0.5) for deal in self.deals for s in deal)
        share, low, high = self.share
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
            "share": {"value": round(share, 4), "low": round(low, 4), "high": round(high, 4)},
            "elo": {"value": elo_lead(share), "low": elo_lead(low), "high": elo_lead(high)},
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
    *,
    seed: int,
    margin: float,
    max_matches: int,
    openings: Sequence[str] = (),
) -> Comparison:
    """The two bots, whose names differ, take alternate sides of the smallest table."""
    from referee.admin.series.sprt import SequentialTest  # Not at the top: workers need no SciPy.

    sides = list(game.sides(fewest_seats(game)))
    if len(set(sides)) < 2:
        raise InputError(f"{game.name} has only one side, so nobody can beat anybody")
    table = [sorted(set(sides)).index(side) % 2 for side in sides]
    seatings = list(dict.fromkeys(rotations(table, sides)))
    if max_matches < len(seatings):
        raise InputError(f"one deal takes {len(seatings)} matches; allow at least that many")
    deals = max_matches // len(seatings)
    positions = shuffled(openings or [settings.position], derive(seed, "openings"))
    # Outside a sandbox, a bot could keep the cards that it saw for the next rotation.
    remembers = game.hidden and settings.sandbox == "none" and not all(b.trusted for b in bots)

    def fixtures() -> Iterator[Fixture]:
        for deal in range(deals):
            start = settings._replace(position=positions[deal % len(positions)])
            for rotation, seating in enumerate(seatings):
                deal_seed = derive(seed, "deal", deal, rotation if remembers else 0)
                yield Fixture(deal, start, tuple(bots[bot] for bot in seating), deal_seed)

    comparison = Comparison((bots[0].name, bots[1].name), seed, margin)
    test, failures = SequentialTest(margin), 0
    with Progress(deals * len(seatings), "matches at most") as progress:
        for results in _in_order(pool, fixtures(), len(seatings)):
            if isinstance(results, str):
                comparison.errors.append(results)
                failures += 1
                if failures == min(deals, _FAILED_DEALS_IN_A_ROW):
                    raise RefereeError(results)
                progress.advance(len(seatings), errors=1)
                continue
            failures = 0
            comparison.add(results)
            fouls = sum(bool(player.foul) for result in results for player in result.players)
            progress.advance(len(seatings), fouls=fouls)
            test.add(fmean(comparison.deals[-1]))
            if test.verdict:
                comparison.verdict = test.verdict
                break
    return comparison


def _in_order(pool: Pool, fixtures: Iterator[Fixture], size: int) -> Iterator[list[Result] | str]:
    """Each deal's results, or our own error. Taking deals as they end would favour quick ones,
    and make the verdict depend on the number of workers."""
    ended: dict[int, dict[int, Result | str]] = {}
    due = 0
    for done in pool.run(_play, enumerate(fixtures)):
        number, fixture = done.job
        ended.setdefault(fixture.deal, {})[number] = done.value or str(done.error)
        while len(ended.get(due, ())) == size:
            outcomes = [outcome for _, outcome in sorted(ended.pop(due).items())]
            errors = [outcome for outcome in outcomes if isinstance(outcome, str)]
            yield errors[0] if errors else [o for o in outcomes if isinstance(o, Result)]
            due += 1


def _play(job: tuple[int, Fixture]) -> Result:
    _, settings, bots, seed = job[1]
    return play_match(settings, bots, seed).result
