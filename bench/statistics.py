"""Ratings, the sequential test and the adaptive format, on simulated bots of known strength.

Method. Strengths are normal, with the standard deviation shown. A match ranks the sides by
strength plus Gumbel noise, which is the Plackett-Luce model: the truth is then exactly on the Elo
scale. On a lucky deal the noise belongs to the seat and is the same in every rotation. On a
repeated deal it belongs to the players, so all rotations end alike. A draw is made by playing a
match twice and splitting it when the two disagree, which leaves the expected score as it was.
The real formats, ratings and test are used throughout. Everything is seeded.

Coverage is the share of 95% intervals that hold the true rating. Rank accuracy is the share of
pairs of bots that are in their true order. Adaptive's cost is the matches at which its mean
accuracy, interpolated between batches, reaches that of a whole round-robin on the same fields.
"""

import argparse
import math
import os
import random
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from referee.admin.contest.formats import Batch, Deal, Plan, make_format, rotations
from referee.admin.contest.ratings import MatchRanks, rate
from referee.admin.series.statistics import ELO, win_share

Truth = Mapping[str, float]

_rotations = lru_cache(maxsize=4096)(rotations)


class World(NamedTuple):
    sides: tuple[int, ...] = (0, 1)
    lucky: float = 0  # The shares of deals of each kind.
    repeated: float = 0
    draws: bool = False  # For two sides.

    def play(self, deal: Deal, truth: Truth, rng: random.Random) -> list[MatchRanks]:
        kind, luck = rng.random(), self._noise(rng)
        own = {name: luck[side] for name, side in zip(deal.table, self.sides, strict=True)}
        matches = []
        for names in _rotations(deal.table, self.sides):
            if kind < self.lucky:
                ranks = self._ranks(names, truth, luck)
            elif kind < self.lucky + self.repeated:
                noise = {side: own[name] for name, side in zip(names, self.sides, strict=True)}
                ranks = self._ranks(names, truth, noise)
            else:
                ranks = self._ranks(names, truth, self._noise(rng))
                if self.draws and ranks != self._ranks(names, truth, self._noise(rng)):
                    ranks = (1,) * len(names)
            matches.append(MatchRanks(deal.number, names, self.sides, ranks))
        return matches

    def _noise(self, rng: random.Random) -> dict[int, float]:
        return {side: -ELO * math.log(rng.expovariate(1)) for side in sorted(set(self.sides))}

    def _ranks(
        self, names: Sequence[str], truth: Truth, noise: dict[int, float]
    ) -> tuple[int, ...]:
        form = dict(noise)
        for name, side in zip(names, self.sides, strict=True):
            form[side] += truth[name] / self.sides.count(side)
        best_first = sorted(form.values(), reverse=True)
        return tuple([1 + best_first.index(form[side]) for side in self.sides])


class Scenario(NamedTuple):
    format: str
    bots: int
    rounds: int
    world: World = World()
    deviation: float = 200


COVERAGE = {
    "2 bots, 30 deals": Scenario("round-robin", 2, 30, deviation=100),
    "8 bots, 4 rounds": Scenario("round-robin", 8, 4),
    "32 bots, 1 round": Scenario("round-robin", 32, 1),
    "32 bots, deviation 400": Scenario("round-robin", 32, 1, deviation=400),
    "half the deals lucky": Scenario("round-robin", 12, 8, World(lucky=0.5)),
    "every deal repeated": Scenario("round-robin", 12, 8, World(repeated=1)),
    "draws": Scenario("round-robin", 12, 8, World(draws=True)),
    "4 seats": Scenario("round-robin", 8, 1, World((0, 1, 2, 3), lucky=0.3)),
    "6 seats": Scenario("round-robin", 8, 1, World((0, 1, 2, 3, 4, 5))),
    "partners": Scenario("round-robin", 6, 2, World((0, 1, 0, 1), lucky=0.3)),
    "swiss, 32 bots, 7 rounds": Scenario("swiss", 32, 7),
    "adaptive, 16 bots": Scenario("adaptive", 16, 30),
}


def field(bots: int, deviation: float, rng: random.Random) -> dict[str, float]:
    strengths = [rng.gauss(0, deviation) for _ in range(bots)]
    mean = fmean(strengths)
    return {f"bot{index:03}": 1500 + each - mean for index, each in enumerate(strengths)}


def contest(scenario: Scenario, seed: int) -> Iterator[tuple[Truth, list[MatchRanks]]]:
    """The truth and all results so far, after each batch."""
    rng = random.Random(seed)
    truth = field(scenario.bots, scenario.deviation, rng)
    plan = Plan(tuple(truth), scenario.world.sides, seed, scenario.rounds)
    pairing = make_format(scenario.format, plan)
    history: list[Batch] = []
    while deals := pairing.next_batch(history):
        played = [match for deal in deals for match in scenario.world.play(deal, truth, rng)]
        history.append(Batch(deals, played))
        yield truth, [match for batch in history for match in batch.played]


def coverage(scenario: Scenario, intervals: int) -> float:
    hits = []
    for seed in range(math.ceil(intervals / scenario.bots)):
        *_, (truth, played) = contest(scenario, seed)
        hits += [row.low <= truth[row.name] <= row.high for row in rate(truth, played)]
    return fmean(hits)


def duel(world: World, lead: float, rng: random.Random) -> list[float]:
    """One deal's scores for a bot that is `lead` Elo ahead."""
    played = world.play(Deal(("new", "old"), 1), {"new": lead, "old": 0}, rng)
    return [match.share(match.names.index("new")) for match in played]


def share_coverage(world: World, deals: int, trials: int) -> float:
    rng, hits = random.Random(1), []
    for _ in range(trials):
        share = rng.uniform(0.2, 0.8)
        lead = ELO * math.log(share / (1 - share))
        found = win_share(duel(world, lead, rng) for _ in range(deals))
        hits.append(found.low <= share <= found.high)
    return fmean(hits)


def sprt_errors(world: World, lead: float, margin: float, trials: int) -> tuple[float, float]:
    """The share of wrong verdicts when the lead is 0 or the margin, and the mean matches."""
    from referee.admin.series.sprt import SequentialTest

    rng, deals = random.Random(1), 0
    verdicts: Counter[str] = Counter()
    for _ in range(trials):
        test = SequentialTest(margin)
        while not test.verdict:
            test.add(fmean(duel(world, lead, rng)))
            deals += 1
        verdicts[test.verdict] += 1
    return 1 - verdicts["better" if lead else "equal"] / trials, 2 * deals / trials


def accuracy(truth: Truth, played: Sequence[MatchRanks]) -> float:
    ratings = {row.name: row.rating for row in rate(truth, played)}
    signs = ((ratings[a] - ratings[b]) * (truth[a] - truth[b]) for a, b in combinations(truth, 2))
    return fmean((sign > 0) + (sign == 0) / 2 for sign in signs)


def adaptive_cost(bots: int, deviation: float, rounds: int, trials: int) -> tuple[float, float]:
    """Round-robin's accuracy, and the part of its matches that adaptive needs to equal it."""
    everyone = Scenario("round-robin", bots, rounds, deviation=deviation)
    goal = fmean(accuracy(*next(contest(everyone, seed))) for seed in range(trials))
    adaptive = everyone._replace(format="adaptive", rounds=2 * rounds * (bots - 1))
    spent, reached = 0, 0.5
    for states in zip(*(contest(adaptive, seed) for seed in range(trials)), strict=True):
        matches, mean = len(states[0][1]), fmean(accuracy(*state) for state in states)
        if mean >= goal:
            needed = spent + (matches - spent) * (goal - reached) / (mean - reached)
            return goal, needed / (rounds * bots * (bots - 1))
        spent, reached = matches, mean
    return goal, math.inf


def _show_speed() -> None:
    for sides in ((0, 1), (0, 1, 2, 3)):
        rng, world = random.Random(1), World(sides)
        truth = field(200, 200, rng)
        tables = (tuple(rng.sample(list(truth), len(sides))) for _ in range(20_000 // len(sides)))
        start = time.process_time()
        played = [m for n, t in enumerate(tables) for m in world.play(Deal(t, n), truth, rng)]
        middle = time.process_time()
        rate(truth, played)
        making, rating = middle - start, time.process_time() - middle
        print(
            f"  {len(sides)} seats: {rating:.2f} s of CPU, {rating / making:.1f} times the cost "
            "of simulating the results"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description="Simulations of the contest statistics.")
    parser.add_argument("--full", action="store_true", help="ten times the trials, and more cases")
    full = parser.parse_args().full
    scale = 10 if full else 1
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle threads would count as CPU time.

    print("Coverage of 95% intervals (target 92 to 98%)")
    for name, scenario in COVERAGE.items():
        print(f"  {name:32} {coverage(scenario, 500 * scale):.1%}", flush=True)
    worlds = {
        "plain": World(),
        "half lucky": World(lucky=0.5),
        "repeated": World(repeated=1),
        "draws": World(draws=True),
    }
    for name, world in worlds.items():
        print(f"  {'win share, 50 deals, ' + name:32} {share_coverage(world, 50, 500 * scale):.1%}")

    print(f"Sequential test at a margin of 50 Elo, {200 * scale} trials (target 5% wrong)")
    for name, world in list(worlds.items())[: None if full else 2]:
        for lead in (0, 50):
            wrong, matches = sprt_errors(world, lead, 50, 200 * scale)
            print(
                f"  {name:10} lead {lead:2}: {wrong:.1%} wrong, {matches:.0f} matches", flush=True
            )

    print("Adaptive's matches for round-robin's rank accuracy, 64 bots")
    for rounds in (1, 4) if full else (1,):
        for deviation in (100, 200, 400, 600) if full else (200, 400):
            goal, cost = adaptive_cost(64, deviation, rounds, 40 if full else 10)
            print(
                f"  deviation {deviation} Elo, rounds {rounds}: {cost:.0%} of "
                f"{rounds * 64 * 63:,} matches, for {goal:.1%} of pairs in order",
                flush=True,
            )

    print("Rating 200 bots from 20,000 matches (target about 1 s)")
    _show_speed()


if __name__ == "__main__":
    main()
