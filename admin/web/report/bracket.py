"""A knockout's tables, laid out for its page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from referee.admin.contest.formats import Tie
from referee.admin.web.report.rows import BotRecord, MatchRow


class TieLine(NamedTuple):
    bot: BotRecord
    points: float
    through: bool


class TieBox(NamedTuple):
    lines: Sequence[TieLine]
    decided_by: str  # Empty until it is decided.
    matches: Sequence[MatchRow]


def lay_out(
    bracket: Sequence[Tie], bots: Mapping[str, BotRecord], rows: Iterable[MatchRow], named: bool
) -> list[list[TieBox]]:
    """Each stage in the order of the next, so that a table lies beside the one that it feeds.

    `bots` is by real name, best first. Unless `named`, that order replaces the seeding's.
    """
    if not bracket:
        return []
    place = {name: at for at, name in enumerate(bots)}
    at_table = defaultdict(list)
    for row in rows:
        at_table[frozenset(seat.bot for seat in row.seats)].append(row)

    def box(tie: Tie) -> TieBox:
        points = dict(zip(tie.players, tie.points, strict=True))
        names = tie.players if named else sorted(tie.players, key=place.__getitem__)
        lines = [TieLine(bots[name], points[name], name in tie.through) for name in names]
        return TieBox(lines, tie.decided_by, at_table[frozenset(line.bot for line in lines)])

    if not named:
        bracket = sorted(bracket, key=lambda t: (t.stage, min(map(place.__getitem__, t.players))))
    stages = [list(map(box, ties)) for _, ties in groupby(bracket, key=lambda tie: tie.stage)]
    for later, earlier in pairwise(reversed(stages)):
        order = {line.bot: at for at, line in enumerate(n for tie in later for n in tie.lines)}
        earlier.sort(key=lambda tie: min(order.get(line.bot, len(order)) for line in tie.lines))
    return stages


def is_final(stage: Sequence[TieBox]) -> bool:
    return len(stage) == 1


def champion(stages: Sequence[Sequence[TieBox]]) -> BotRecord | None:
    lines = stages[-1][0].lines if stages and is_final(stages[-1]) else ()
    return next((line.bot for line in lines if line.through), None)
