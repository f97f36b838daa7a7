"""Puts a contest's entrants in order, by wins or by score."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from itertools import pairwise
from typing import Any

from referee.admin.contest.ratings import rate, rate_alone
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.contest.ratings.scores import ScoreTable
from referee.admin.contest.store.records import Standing
from referee.admin.match.result import DEFEAT, DRAW, VICTORY
from referee.admin.series.scores import FoulRule, is_offender

_RANKED, _NO_SCORE_YET, _FORFEITED = range(3)


def rank_entrants(
    failures: Mapping[str, str | None],
    played: Sequence[PlayedMatch],
    last: Container[str],
    places: Mapping[str, int],
    rule: FoulRule | None,
    order: Sequence[str] = (),
) -> list[Standing]:
    """Best first: by a knockout's `places`, by score if there is a `rule`, or else by rating.

    `failures` has every entrant. Those with one share the last place with those in `last`.
    Equals come in `order`, or else by name.
    """
    solo = bool(played) and len(played[0].seats) == 1
    if solo:
        ratings = rate_alone(failures, () if rule else played, order)
    else:
        ratings = rate(failures, (match.ranks() for match in played), order=order)
    scores, seats = ScoreTable(played, rule), seats_by_name(played)
    means = {name: scores.mean(name) for name in failures}

    def merit(name: str, rating: float) -> tuple[float, ...]:
        own, score = seats[name], means[name].score
        if failures[name] or name in last:
            return (_FORFEITED,)
        if not rule:
            return _RANKED, places.get(name, 0) if places else -rating
        if score is None:
            return (_NO_SCORE_YET,)
        return _RANKED, -score, sum(map(is_offender, own)) / len(own)

    merits = {row.name: merit(row.name, row.rating) for row in ratings}
    by_rating = {(a.name, b.name): a.above_next for a, b in pairwise(ratings)}
    ratings.sort(key=lambda row: merits[row.name])
    above_next = {
        a.name: scores.chance_above(a.name, b.name) if rule else by_rating.get((a.name, b.name))
        for a, b in pairwise(ratings)
    }
    ranks: dict[tuple[float, ...], int] = {}
    return [
        Standing(
            ranks.setdefault(merits[name], place),
            *(name, rating, low, high, above_next.get(name)),
            *tally(seats[name]),
            failures[name],
            *means[name],
        )
        for place, (name, _, rating, low, high, _) in enumerate(ratings, 1)
    ]


def with_unrated(
    stored: Sequence[Mapping[str, Any]], failures: Mapping[str, str | None]
) -> list[Standing]:
    """A ladder's stored table, and below it the entrants that are not in it yet."""
    rows = [Standing(**row) for row in stored]
    rated = {row.name for row in rows}
    others = {name: failure for name, failure in failures.items() if name not in rated}
    below = rank_entrants(others, [], (), {}, None) if others else []
    return rows + [row._replace(rank=row.rank + len(rows), above_next=None) for row in below]


def seats_by_name(played: Sequence[PlayedMatch]) -> dict[str, list[SeatResult]]:
    seats = defaultdict(list)
    for match in played:
        for seat in match.seats:
            seats[seat.name].append(seat)
    return seats


def tally(seats: Sequence[SeatResult]) -> tuple[int, int, int, int, int]:
    outcomes = [seat.outcome for seat in seats]
    wins, draws, losses = map(outcomes.count, (VICTORY, DRAW, DEFEAT))
    return len(seats), wins, draws, losses, sum(bool(seat.foul) for seat in seats)
