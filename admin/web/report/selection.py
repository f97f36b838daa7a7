"""Which matches of a large contest get a replay in its site."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from referee.admin.web.report.overview import BotRecord, MatchRow, Overview

DEFAULT_REPLAYS = 200
DEFAULT_TURNS = 20_000  # In all, which keeps the end of a run short when the matches are long.


def choose_replays(overview: Overview, most: int | None) -> list[int]:
    """`most` is the user's cap, which replaces both of ours."""
    chosen: dict[int, None] = {}
    turns = 0
    for row in _best_first(overview):
        if len(chosen) >= (DEFAULT_REPLAYS if most is None else most):
            break
        fits = most is not None or not chosen or turns + row.turns <= DEFAULT_TURNS
        if fits and row.id not in chosen:
            chosen[row.id] = None
            turns += row.turns
    return list(chosen)


def _best_first(overview: Overview) -> Iterator[MatchRow]:
    """One of each bot's fouls under each rule; then its other fouls and the leaders' play."""
    offences = sorted(overview.offences, key=lambda offence: bool(offence.bot.standing.forfeit))
    examples: dict[BotRecord, list[MatchRow]] = {}
    for offence in offences:
        examples.setdefault(offence.bot, []).append(offence.matches[0])
    yield from _in_turn(list(examples.values()))
    repeats = list(_in_turn([offence.matches[1:] for offence in offences]))
    clean = [row for row in overview.rows.values() if not row.has_foul]
    clean.sort(key=lambda row: sum(seat.bot.standing.rank for seat in row.seats))
    yield from _in_turn([repeats, clean])


def _in_turn(lists: Sequence[Sequence[MatchRow]]) -> Iterator[MatchRow]:
    return (row for rows in zip_longest(*lists) for row in rows if row)
