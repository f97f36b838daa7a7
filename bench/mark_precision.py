"""How often a mark lies within `precision` of the true mark, in simulation.

Method. A simulated bot has a known true mean. Its matches are drawn at random and given to the
code that grading uses to measure a mark and to decide when to stop. The true mark is the check's
scale at the true mean. Bots are placed across each scale, on both of its ends, and just outside
them, where stopping early could mislead. "Paired" deals give both rotations the same result half of
the time, as a lucky deal or a lopsided opening would. `--full` runs five times as many bots.
"""

import argparse
from collections.abc import Callable, Iterator
from random import Random
from statistics import fmean
from typing import NamedTuple

from bench.measure import report
from referee.admin.grading.checks.matches.luck import (
    Sample,
    Scale,
    matches_for_precision,
    measure,
    score_interval,
)
from referee.admin.series.statistics import FEW_DEALS, win_share

TARGET = 0.92
BOTS = 300

Deal = Callable[[Random, float], list[float]]  # The values of one deal's matches, by the true mean.


class Setting(NamedTuple):
    name: str
    scale: Scale
    precision: float
    first: int
    deal: Deal
    means: tuple[float, ...]
    is_score: bool = False


def wins(chance: Random, rate: float) -> list[float]:
    return [float(chance.random() < rate) for _ in range(2)]


def paired(chance: Random, rate: float) -> list[float]:
    results = wins(chance, rate)
    return results[:1] * 2 if chance.random() < 0.5 else results


def exponential(chance: Random, mean: float) -> list[float]:
    return [chance.expovariate(1 / mean)]


SETTINGS = (
    Setting("win-rate", Scale(0, 0.7, 100), 2, 40, wins, (0.05, 0.5, 0.68, 0.72)),
    Setting("paired", Scale(0.2, 0.6, 20), 2, 40, paired, (0.18, 0.25, 0.4, 0.55, 0.62)),
    Setting("clean-play", Scale(0, 1, 25), 2, 10, wins, (0.5, 0.85, 0.9, 0.97)),
    Setting("score", Scale(500, 5000, 20), 2, 20, exponential, (600, 1500, 4400, 5200), True),
)


def mark_one(setting: Setting, mean: float, chance: Random) -> tuple[float, int]:
    """The error of one bot's mark, and the matches that it played."""
    samples: list[Sample] = []
    wanted, scale = setting.first, setting.scale
    while len(samples) < wanted:
        while len(samples) < wanted:
            deal, values = len(samples), setting.deal(chance, mean)
            samples += [Sample(value, deal, seat=seat) for seat, value in enumerate(values)]
        measured = measure(samples, score_interval if setting.is_score else win_share)
        fewest = FEW_DEALS if setting.is_score else 0
        wanted = matches_for_precision(measured, scale, setting.precision, fewest)
    return abs(scale.earned(measured.mean.value) - scale.earned(mean)), len(samples)


def simulate(setting: Setting, bots: int, seed: int = 0) -> Iterator[tuple[float, float, float]]:
    """For each true mean: it, the share of marks within `precision`, and the usual matches."""
    chance = Random(seed)
    for mean in setting.means:
        errors, matches = zip(*(mark_one(setting, mean, chance) for _ in range(bots)), strict=True)
        yield mean, fmean(error <= setting.precision for error in errors), fmean(matches)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    bots = BOTS * (5 if parser.parse_args().full else 1)
    for setting in SETTINGS:
        rows = list(simulate(setting, bots))
        for mean, within, matches in rows:
            print(f"  {setting.name}, true mean {mean:g}: {within:.1%}, {matches:,.0f} matches")
        shares = [within for _, within, _ in rows]
        what = (
            f"{setting.name}: marks within {setting.precision:g} of {setting.scale.points:g} points"
        )
        figure = f"{fmean(shares):.1%}, and {min(shares):.1%} at worst"
        report(what, figure, f"at least {TARGET:.0%}", min(shares) >= TARGET)


if __name__ == "__main__":
    main()
