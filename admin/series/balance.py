"""Measures how fair a game is: one bot plays every seat, under each of several settings."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple

from referee.admin.match.play import play_match
from referee.admin.match.result import DRAW
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress
from referee.admin.series.pools.pool import Pool
from referee.admin.series.share import win_share
from referee.engine.files.errors import RefereeError
from referee.engine.registry import make_game
from referee.engine.seeds import derive
from referee.proxy.bot import Bot

FIGURES = ("first_player", "draws", "length")


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def minus(self, other: "Estimate") -> "Estimate":
        """Newcombe's rule: the margins on the facing sides add in quadrature."""
        change = self.value - other.value
        below = math.hypot(self.value - self.low, other.high - other.value)
        above = math.hypot(self.high - self.value, other.value - other.low)
        return Estimate(change, change - below, change + above)


class Sample(NamedTuple):
    """One match."""

    first_player: float  # The first mover's share of first place.
    drawn: bool
    turns: int
    foul: str | None  # The first rule broken, if any.
    course: int  # Equal for matches with the same start and moves.


class Balance(NamedTuple):
    """The matches under one set of options. Those with a foul say nothing about the game."""

    label: str
    fair_share: float
    matches: int
    distinct: int
    fouls: Counter[str]
    errors: Sequence[str]
    figures: dict[str, Estimate]  # By the names in FIGURES. Empty without two clean matches.

    def change_from(self, base: "Balance") -> dict[str, Estimate]:
        return {
            name: mine.minus(base.figures[name])
            for name, mine in self.figures.items()
            if base.figures
        }

    def to_json(self, base: "Balance") -> dict[str, Any]:
        change = None if self is base else _figures_json(self.change_from(base))
        return {
            "set": self.label,
            "matches": self.matches,
            "distinct": self.distinct,
            "fouls": self.fouls.total(),
            "errors": len(self.errors),
            "fair_share": self.fair_share,
            **_figures_json(self.figures),
            "change": change,
        }


class _Job(NamedTuple):
    set_number: int
    settings: MatchSettings
    bots: Sequence[Bot]
    seed: int


def measure_balance(
    sets: Sequence[tuple[str, MatchSettings]],
    bot: Bot,
    seats: int,
    matches: int,
    seed: int,
    pool: Pool,
) -> list[Balance]:
    """Every set gets the same deals, so its figures do not depend on the other sets."""
    bots = [bot._replace(name=f"{bot.name}-{seat}") for seat in range(seats)]
    jobs = (
        _Job(number, settings, bots, derive(seed, "deal", deal))
        for deal in range(matches)
        for number, (_, settings) in enumerate(sets)
    )
    samples: list[list[Sample]] = [[] for _ in sets]
    errors: list[list[str]] = [[] for _ in sets]
    with Progress(matches * len(sets)) as progress:
        for job, sample, error in pool.run(_play, jobs):
            if sample:
                samples[job.set_number].append(sample)
            else:
                errors[job.set_number].append(str(error))
                if len(errors[job.set_number]) == matches:
                    raise RefereeError(f"no match of '{sets[job.set_number][0]}' ended: {error}")
            progress.advance(fouls=bool(sample and sample.foul), errors=not sample)
    return [
        summarise(label, len(set(make_game(settings.game).sides(seats))), played, failed)
        for (label, settings), played, failed in zip(sets, samples, errors, strict=True)
    ]


def summarise(label: str, sides: int, samples: Sequence[Sample], errors: Sequence[str]) -> Balance:
    clean = [sample for sample in samples if not sample.foul]
    figures = {}
    if len(clean) > 1:
        first = Estimate(*win_share([sample.first_player] for sample in clean))
        draws = Estimate(*win_share([sample.drawn] for sample in clean))
        length = _mean([sample.turns for sample in clean])
        figures = dict(zip(FIGURES, (first, draws, length), strict=True))
    fouls = Counter(sample.foul for sample in samples if sample.foul)
    distinct = len({sample.course for sample in clean})
    return Balance(label, 1 / sides, len(clean), distinct, fouls, errors, figures)


def _play(job: _Job) -> Sample:
    game = make_game(job.settings.game).for_deal(job.seed)
    start = game.start(len(job.bots), job.seed, job.settings.position)
    log = play_match(job.settings, job.bots, job.seed)
    players = log.result.players
    leaders = {player.side for player in players if player.rank == 1}
    fouls = sorted((player.foul.turn, player.foul.rule) for player in players if player.foul)
    said = [message for entry in log.entries if entry.turn for message in entry.said]
    return Sample(
        first_player=(players[start.to_move()].side in leaders) / len(leaders),
        drawn=any(player.outcome == DRAW for player in players),
        turns=log.result.turns,
        foul=fouls[0][1] if fouls else None,
        course=derive(0, start.position(), repr(said)),
    )


def _mean(values: Sequence[int]) -> Estimate:
    from scipy.special import stdtrit

    margin = float(stdtrit(len(values) - 1, 0.975)) * stdev(values) / math.sqrt(len(values))
    mean = fmean(values)
    return Estimate(mean, max(0.0, mean - margin), mean + margin)


def _figures_json(figures: dict[str, Estimate]) -> dict[str, Any]:
    return {
        name: {key: round(value, 4) for key, value in figures[name]._asdict().items()}
        if figures
        else None
        for name in FIGURES
    }
