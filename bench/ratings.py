"""What it costs to rate 2,000 bots, beside 200.

Method. Results are drawn from known strengths, two matches a deal, for fields of several shapes.
The figure is the processor time of `rate`, with its intervals and `above_next`, on one core: the
median of three runs. `--full` adds the largest difference from the fit that inverts its matrix at
every step, as smaller fields do.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable
from random import Random
from statistics import median

from bench.measure import pinned, report
from referee.admin.contest.ratings import MatchRanks, rate
from referee.admin.series.statistics import ELO, expected_share

# What a round's pairing sorts by, from a bot's wins so far, its strength and a normal deviate.
Pairing = Callable[[int, float, float], float]
FIELDS: dict[str, tuple[int, Pairing]] = {
    "Swiss, 11 rounds": (11, lambda wins, strength, lot: wins + lot / 100),
    "Near neighbours, as in adaptive, 20 rounds": (20, lambda _, elo, lot: elo + 100 * lot),
    "By lot, 2 rounds": (2, lambda wins, strength, lot: lot),
    "By lot, 100 rounds": (100, lambda wins, strength, lot: lot),
}


def simulated(bots: int, rounds: int, pairing: Pairing) -> tuple[list[str], list[MatchRanks]]:
    chance, played, wins = Random(1), [], Counter[str]()
    truth = {f"bot{number:04}": chance.gauss(0, 300) for number in range(bots)}
    for deal in range(rounds):
        order = sorted(truth, key=lambda bot: pairing(wins[bot], truth[bot], chance.gauss(0, 1)))
        for pair in zip(order[::2], order[1::2], strict=False):
            for first, second in pair, pair[::-1]:
                won = chance.random() < expected_share(truth[first] - truth[second])
                wins[first if won else second] += 1
                played.append(MatchRanks(deal, (first, second), (0, 1), (2 - won, 1 + won)))
    return list(truth), played


def seconds_to_rate(names: list[str], played: list[MatchRanks]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        rate(names, played)
        times.append(time.process_time() - started)
    return median(times)


def difference(names: list[str], played: list[MatchRanks]) -> float:
    from referee.admin.contest.ratings.dense_fit import DenseFit
    from referee.admin.contest.ratings.large_fit import LargeFit

    gaps = DenseFit(names, played).strengths - LargeFit(names, played).strengths
    return float(ELO * abs(gaps).max())


def main() -> None:
    with pinned():
        for shape, (rounds, pairing) in FIELDS.items():
            few, many = (simulated(bots, rounds, pairing) for bots in (200, 2000))
            small, large = seconds_to_rate(*few), seconds_to_rate(*many)
            figure = f"{large:.2f} s, {large / small:.0f} times the {small:.3f} s of 200 bots"
            if "--full" in sys.argv:
                figure += f"; within {difference(*many):.4f} points"
            report(f"{shape}, {len(many[1]):,} matches", figure, "2 s", large <= 2)


if __name__ == "__main__":
    main()
