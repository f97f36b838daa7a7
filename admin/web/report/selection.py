"""Which matches of a large contest get a replay in its site."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, zip_longest

from referee.admin.match.result import DEFEAT
from referee.admin.web.report.overview import Overview
from referee.admin.web.report.rows import BotRecord, MatchRow, Offence, SeatRow

DEFAULT_REPLAYS = 200
DEFAULT_TURNS = 20_000  # In all, which keeps the site quick to write when the matches are long.

# A contest within either bound is small, and the end of its run leaves no replay out.
_FEW_MATCHES, _FEW_TURNS = 30, 2_000
# Otherwise it gets this many turns for each second that it took. A turn of chess takes about 0.3 ms
# to replay, and a page as long as 10 turns.
_TURNS_A_SECOND, _TURNS_A_PAGE = 25, 10


def choose_replays(overview: Overview, most: int | None) -> list[int]:
    """`most` is the user's cap, which replaces both of ours. Ours spare a loss for each bot."""
    offences = _offences(overview)
    examples = _examples(offences)
    losses = _a_loss_each(overview, examples)
    chosen = {row.id: row for row in losses[:most]}
    turns = sum(row.turns for row in chosen.values())
    repeats = list(_in_turn([offence.matches[1:] for offence in offences]))
    clean = [r for r in overview.rows.values() if not (r.has_foul or r.stored in overview.dropped)]
    clean.sort(key=lambda row: sum(seat.bot.standing.rank for seat in row.seats))
    for row in chain(_in_turn(examples), _in_turn([repeats, clean])):
        if len(chosen) >= (DEFAULT_REPLAYS if most is None else most):
            break
        fits = most is not None or not chosen or turns + row.turns <= DEFAULT_TURNS
        if fits and row.id not in chosen:
            chosen[row.id] = row
            turns += row.turns
    return list(chosen)


def worth_the_wait(
    overview: Overview, chosen: Sequence[int], seconds: float, earlier: set[int]
) -> list[int]:
    """Those of `chosen` that cost little beside the `seconds` that the contest took.

    Each bot keeps its loss, and each rule that it broke keeps an example. The replays of an
    `earlier` site stay too, since their addresses may have been given out.
    """
    rows = overview.rows
    if len(rows) <= _FEW_MATCHES or sum(row.turns for row in rows.values()) <= _FEW_TURNS:
        return list(chosen)
    examples = _examples(_offences(overview))
    needed = earlier | {row.id for row in chain(_a_loss_each(overview, examples), *examples)}
    costs = accumulate(rows[number].turns + _TURNS_A_PAGE for number in chosen)
    return [
        number
        for number, cost in zip(chosen, costs, strict=True)
        if number in needed or cost <= _TURNS_A_SECOND * seconds
    ]


def _offences(overview: Overview) -> list[Offence]:
    """With only the matches whose logs are kept. Those of bots that forfeit come last."""
    kept = (
        offence._replace(matches=[r for r in offence.matches if r.stored not in overview.dropped])
        for offence in overview.offences
    )
    return sorted((o for o in kept if o.matches), key=lambda o: bool(o.bot.standing.forfeit))


def _examples(offences: Sequence[Offence]) -> list[list[MatchRow]]:
    """For each bot with a foul, a match for each rule that it broke."""
    examples: dict[BotRecord, list[MatchRow]] = {}
    for offence in offences:
        examples.setdefault(offence.bot, []).append(offence.matches[0])
    return list(examples.values())


def _a_loss_each(overview: Overview, examples: Sequence[Sequence[MatchRow]]) -> list[MatchRow]:
    """Each bot's first example, and for each bot that lost none of those its worst and shortest."""
    chosen = {rows[0].id: rows[0] for rows in examples}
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
