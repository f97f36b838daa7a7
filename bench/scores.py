"""Mean scores, their intervals and the sequential test for scores, on simulated bots.

Method. 2048 is played by its real rules, at random and greedily. Those scores are then a
population whose mean is the truth, and a contest draws its deals from them. The real standings,
formats and test are used throughout. Everything is seeded.
"""

import math
import sys
from collections.abc import Callable, Sequence
from random import Random
from statistics import NormalDist, fmean

from bench.measure import report
from referee.admin.contest.formats import Plan, make_format, rotations
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.ratings.scores import ScoreTable
from referee.admin.series.scores import FoulRule
from referee.admin.series.sprt import SequentialScoreTest
from referee.admin.series.statistics import expected_share
from referee.engine.board import BoardState
from referee.engine.registry import find_game

Draw = Callable[[Random], float]


def scores_of_2048(games: int, greedy: bool = False) -> list[float]:
    game, chance, scores = find_game("2048"), Random(1), []
    for seed in range(games):
        state = game.start(1, seed)
        assert isinstance(state, BoardState)
        while moves := state.moves():
            state.play(state.greedy_move(0, chance) if greedy else chance.choice(moves))
        scores.append(state.score(0) or 0)
    return scores


def drawn_from(scores: Sequence[float]) -> tuple[Draw, float]:
    return lambda chance: chance.choice(scores), fmean(scores)


def exponential(chance: Random) -> float:
    return chance.expovariate(1)


def score_table(played: Sequence[PlayedMatch]) -> ScoreTable:
    rule = FoulRule(None)
    for match in played:
        rule.add(match.seats)
    return ScoreTable(played, rule)


def alone(deal: int, name: str, score: float) -> PlayedMatch:
    return PlayedMatch(deal, (SeatResult(name, 0, 1, score, "draw"),))


def coverage(draw: Draw, truth: float, deals: int, trials: int) -> float:
    """The share of 95% intervals in a solo contest that hold the true mean."""
    chance, names = Random(1), list(map(str, range(trials)))
    table = score_table([alone(deal, n, draw(chance)) for n in names for deal in range(deals)])
    means = map(table.mean, names)
    return fmean((mean.low or 0) <= truth <= (mean.high or 0) for mean in means)


def false_certainty(trials: int) -> float:
    """How often the higher of two equal bots is 97.5% sure to be better, on deals full of luck."""
    chance, sure = Random(1), 0
    for _ in range(trials):
        luck = [10 * exponential(chance) for _ in range(50)]
        table = score_table(
            [
                alone(deal, name, luck[deal] + exponential(chance))
                for name in "ab"
                for deal in range(50)
            ]
        )
        sure += (table.chance_above("a", "b") or table.chance_above("b", "a") or 0) >= 0.975
    return sure / trials


def uneven_opposition(share: float, trials: int) -> tuple[float, float, float]:
    """A round-robin of 20 bots that is cut short, where opponents matter more than skill.

    Gives the root mean square error of plain means, that of ours, and the coverage of ours.
    """
    chance, names, plain, ours, held = Random(1), list(map(str, range(20))), [], [], []
    deals = make_format("round-robin", Plan(tuple(names), (0, 1), 1)).next_batch([])
    for _ in range(trials):
        skill, gives = ({name: chance.gauss(0, wide) for name in names} for wide in (1, 3))
        played = []
        for deal in deals[: round(share * len(deals))]:
            for pair in rotations(deal.table, (0, 1)):
                scores = (skill[a] + gives[b] + chance.gauss(0, 1) for a, b in (pair, pair[::-1]))
                seats = (
                    SeatResult(pair[at], at, 1, each, "draw") for at, each in enumerate(scores)
                )
                played.append(PlayedMatch(deal.number, tuple(seats)))
        table, unadjusted = score_table(played), ScoreTable(played, None)
        for name in names:
            truth = skill[name] + fmean(gives[other] for other in names if other != name)
            score, low, high, _ = table.mean(name)
            plain.append(((unadjusted.mean(name).score or 0) - truth) ** 2)
            ours.append(((score or 0) - truth) ** 2)
            held.append((low or 0) <= truth <= (high or 0))
    return math.sqrt(fmean(plain)), math.sqrt(fmean(ours)), fmean(held)


def sequential_errors(lead: int, margin: int, trials: int) -> tuple[float, float]:
    """The share of wrong verdicts and the mean deals, for two bots with exponential scores."""
    chance, wrong, deals = Random(1), 0, 0
    gap = NormalDist().inv_cdf(expected_share(lead)) * math.sqrt(2)
    for _ in range(trials):
        test = SequentialScoreTest(margin)
        while not test.verdict:
            test.add(gap + exponential(chance) - exponential(chance))
            deals += 1
        wrong += test.verdict != ("better" if lead else "equal")
    return wrong / trials, deals / trials


def main() -> None:
    scale = 5 if "--full" in sys.argv else 1
    worlds = {
        "random 2048": drawn_from(scores_of_2048(2000 * scale)),
        "greedy 2048": drawn_from(scores_of_2048(200 * scale, greedy=True)),
        "exponential scores": (exponential, 1.0),
    }
    for name, (draw, truth) in worlds.items():
        held, rough = (coverage(draw, truth, deals, 3000 * scale) for deals in (50, 10))
        figure = f"{held:.1%} ({rough:.1%} from 10 deals, which is marked rough)"
        report(f"Coverage from 50 deals of {name}", figure, "92 to 98%", 0.92 <= held <= 0.98)
    sure = false_certainty(4000 * scale)
    report("Equal bots with above_next of 97.5% or more", f"{sure:.1%}", "5%", sure < 0.065)
    plain, ours, held = uneven_opposition(0.3, 50 * scale)
    figure = f"{ours / plain:.0%} of that of plain means; coverage {held:.1%}"
    report("Error in 30% of a round-robin", figure, "under 100%", ours < plain)
    for lead in (0, 50):
        wrong, deals = sequential_errors(lead, 50, 1000 * scale)
        figure = f"{wrong:.1%} wrong, {deals:.0f} deals"
        report(f"compare by score, with a lead of {lead} Elo", figure, "5%", wrong < 0.065)


if __name__ == "__main__":
    main()
