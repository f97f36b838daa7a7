"""Which matches of a large contest get a replay in its site."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from referee.admin.match.result import DEFEAT
from referee.admin.web.report.overview import Overview
from referee.admin.web.report.rows import BotRecord, MatchRow, SeatRow

DEFAULT_REPLAYS = 200
DEFAULT_TURNS = 20_000  # In all, which keeps the end of a run short when the matches are long.


def choose_replays(overview: Overview, most: int | None) -> list[int]:
    """`most` is the user's cap, which replaces both of ours. Ours spare a loss for each bot."""
    kept = (
        offence._replace(matches=[r for r in offence.matches if r.stored not in overview.dropped])
        for offence in overview.offences
    )
    offences = sorted((o for o in kept if o.matches), key=lambda o: bool(o.bot.standing.forfeit))
    examples: dict[BotRecord, list[MatchRow]] = {}
    for offence in offences:
        examples.setdefault(offence.bot, []).append(offence.matches[0])
    losses = _a_loss_each(overview, [rows[0] for rows in examples.values()])
    chosen = {row.id: row for row in losses[:most]}
    turns = sum(row.turns for row in chosen.values())
    repeats = list(_in_turn([offence.matches[1:] for offence in offences]))
    clean = [r for r in overview.rows.values() if not (r.has_foul or r.stored in overview.dropped)]
    clean.sort(key=lambda row: sum(seat.bot.standing.rank for seat in row.seats))
    for row in chain(_in_turn(list(examples.values())), _in_turn([repeats, clean])):
        if len(chosen) >= (DEFAULT_REPLAYS if most is None else most):
            break
        fits = most is not None or not chosen or turns + row.turns <= DEFAULT_TURNS
        if fits and row.id not in chosen:
            chosen[row.id] = row
            turns += row.turns
    return list(chosen)


def _a_loss_each(overview: Overview, fouls: Sequence[MatchRow]) -> list[MatchRow]:
    """`fouls`, and a match for each bot that lost none of them: its worst and shortest."""
    chosen = {row.id: row for row in fouls}
    for bot in reversed(overview.bots):
        if any(row.id in chosen and own.outcome == DEFEAT for row, own in bot.matches):
            continue
        if kept := [match for match in bot.matches if match[0].stored not in overview.dropped]:
            row, _ = min(kept, key=lambda match: _merit(match, overview.by_score))
            chosen[row.id] = row
    return list(chosen.values())


def _merit(match: tuple[MatchRow, SeatRow], by_score: bool) -> tuple[float, ...]:
    row, own = match
    return own.outcome != DEFEAT, own.counted if by_score else -own.rank, row.turns


def _in_turn(lists: Sequence[Sequence[MatchRow]]) -> Iterator[MatchRow]:
    return (row for rows in zip_longest(*lists) for row in rows if row)
