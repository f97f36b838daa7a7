"""Measures how fair a game is: one bot plays every seat, under each of several settings."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any, NamedTuple

from referee.admin.match.log import Log
from referee.admin.match.result import DRAW, VICTORY
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress, Reporter
from referee.admin.series.fixtures import Fixture, play_series, tally
from referee.admin.series.pools.pool import Pool
from referee.admin.series.statistics import Interval, mean, mean_score, win_share
from referee.engine.files.errors import RefereeError
from referee.engine.game import Game
from referee.engine.kinds import can_be_lost, default_measure
from referee.engine.registry import make_game
from referee.engine.seeds import derive
from referee.proxy.bot import Bot
from referee.proxy.protocol.dialects import dialect_for

FIGURES = ("first_player", "draws", "length", "score", "score_lead")


class Sample(NamedTuple):
    """One match."""

    first_player: float  # The first mover's share of first place.
    drawn: bool
    turns: int
    foul: str | None  # The first rule broken, if any.
    course: int  # Equal for matches with the same start, moves and scores.
    score: float = 0  # The mean of all seats.
    score_lead: float = 0  # The first mover's score, less the mean of its opponents'.


class Balance(NamedTuple):
    """The matches under one set of options. Those with a foul say nothing about the game."""

    label: str
    fair_share: float
    matches: int
    distinct: int
    fouls: Counter[str]
    errors: Sequence[str]
    figures: dict[str, Interval]  # By the names in FIGURES. Empty without two clean matches.

    def change_from(self, base: "Balance") -> dict[str, Interval]:
        theirs = base.figures
        return {name: mine.minus(theirs[name]) for name, mine in self.figures.items() if theirs}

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


def in_every_seat(bot: Bot, seats: int) -> tuple[Bot, ...]:
    return tuple(bot._replace(name=f"{bot.name}-{seat}") for seat in range(seats))


def measure_balance(
    sets: Sequence[tuple[str, MatchSettings]],
    bot: Bot,
    seats: int,
    matches: int,
    seed: int,
    pool: Pool,
    reporter: Reporter,
) -> list[Balance]:
    """Every set gets the same deals, so its figures do not depend on the other sets.

    That holds even for a bot that could remember them, since it plays nobody but itself.
    """
    bots = in_every_seat(bot, seats)
    # Every set is tried at once. After that they take turns, as a kept process serves only one.
    fixtures = (
        Fixture(deal, number, settings, bots, derive(seed, "deal", deal))
        for deals in (range(1), range(1, matches))
        for number, (_, settings) in enumerate(sets)
        for deal in deals
    )
    samples: list[list[Sample]] = [[] for _ in sets]
    errors: list[list[str]] = [[] for _ in sets]
    with Progress(reporter, matches * len(sets)) as progress:
        for done in play_series(pool, fixtures, _sample):
            tally(done, progress)
            number, error = done.job.rotation, done.error
            if done.value:
                samples[number].append(done.value.kept)
                continue
            errors[number].append(str(error))
            if len(errors[number]) == matches:
                raise RefereeError(f"no match of '{sets[number][0]}' ended: {error}")
    return [
        summarise(label, len(set(make_game(settings.game).sides(seats))), played, failed)
        for (label, settings), played, failed in zip(sets, samples, errors, strict=True)
    ]


def telling_figures(game: Game, seats: int) -> list[str]:
    """Those of FIGURES that say something about this game."""
    if len(set(game.sides(seats))) == 1:
        return ["score", *(["first_player"] if can_be_lost(game, seats) else []), "length"]
    scores = ["score", "score_lead"] if default_measure(game, seats) == "score" else []
    return [*scores, "first_player", "draws", "length"]


def summarise(label: str, sides: int, samples: Sequence[Sample], errors: Sequence[str]) -> Balance:
    clean = [sample for sample in samples if not sample.foul]
    figures = {}
    if len(clean) > 1:
        first = win_share([sample.first_player] for sample in clean)
        draws = win_share([sample.drawn] for sample in clean)
        length = mean([sample.turns for sample in clean])
        length = length._replace(low=max(0.0, length.low))
        score = mean_score([sample.score for sample in clean])
        lead = mean_score([sample.score_lead for sample in clean])
        figures = dict(zip(FIGURES, (first, draws, length, score, lead), strict=True))
    fouls = Counter(sample.foul for sample in samples if sample.foul)
    distinct = len({sample.course for sample in clean})
    return Balance(label, 1 / sides, len(clean), distinct, fouls, errors, figures)


def _sample(log: Log) -> Sample:
    players, seed = log.result.players, log.result.seed
    game = make_game(log.settings.game).for_deal(seed)
    start = dialect_for(game).session(len(players), seed, log.settings.position).state
    first = players[start.to_move()]
    leaders = {player.side for player in players if player.rank == 1}
    others = [player.score for player in players if player.side != first.side]
    fouls = sorted((player.foul.turn, player.foul.rule) for player in players if player.foul)
    said = [message for answer in log.answers if answer.turn for message in answer.said]
    return Sample(
        first_player=(first.side in leaders) / len(leaders) if others else first.outcome == VICTORY,
        drawn=any(player.outcome == DRAW for player in players),
        turns=log.result.turns,
        foul=fouls[0][1] if fouls else None,
        course=derive(0, start.position(), repr(said), repr([p.score for p in players])),
        score=fmean(player.score for player in players),
        score_lead=first.score - fmean(others) if others else 0,
    )


def _figures_json(figures: dict[str, Interval]) -> dict[str, Any]:
    return {name: figures[name].to_json() if figures else None for name in FIGURES}
