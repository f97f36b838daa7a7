"""A seeded knockout. The better half of each table goes through, until one table is left."""

import math
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from referee.admin.contest.formats.base import Batch, Deal, Format, Table, Tie
from referee.admin.contest.formats.meetings import dealt
from referee.admin.contest.ratings.played import DealKey, MatchRanks
from referee.admin.series.seating import lineups

TIE_BREAK_ROUNDS = 3

_Results = dict[DealKey, list[MatchRanks]]  # Has a key for every deal that was dealt.
_Totals = dict[str, float]  # By player.


class _Progress(NamedTuple):
    ties: list[Tie]
    wanted: list[Deal]


class Knockout(Format):
    name = "knockout"
    admits_entrants = admits_rounds = False
    fixed_bracket = True

    def next_batch(self, history: Sequence[Batch]) -> list[Deal]:
        return sorted(self._progress(history).wanted, key=lambda deal: deal.number)

    def matches(self) -> int:
        alive, tables = len(self.entrants), 0
        while alive > 1:
            losses = self._losses(alive)
            alive, tables = alive - sum(losses), tables + len(losses)
        deals = (self.plan.rounds or 1) * len(lineups(self.plan.sides, self.plan.sides))
        return tables * deals * self.seats

    def bracket(self, history: Sequence[Batch]) -> list[Tie]:
        return self._progress(history).ties

    def places(self, history: Sequence[Batch]) -> dict[str, int]:
        """Those who went out in one stage share a place. The final is ranked by its points."""
        progress = self._progress(history)
        reached = dict.fromkeys(self.entrants, (math.inf, 0.0))
        for tie in progress.ties:
            final = not progress.wanted and tie is progress.ties[-1]
            for name, points in zip(tie.players, tie.points, strict=True):
                if tie.through and name not in tie.through:
                    reached[name] = (tie.stage, points if final else 0.0)
        every = reached.values()
        return {name: 1 + sum(other > mine for other in every) for name, mine in reached.items()}

    def _losses(self, alive: int) -> list[int]:
        """How many go out at each table of a stage. Byes come early, to leave full stages."""
        if alive == self.seats:
            return [alive - 1]
        most = self.seats - self.seats // 2
        target = self.seats
        # The largest field that one stage can bring down to the target.
        while (larger := target + target // (self.seats - most) * most) < alive:
            target = larger
        full, rest = divmod(min(alive - target, alive // self.seats * most), most)
        return [rest] * bool(rest) + [most] * full

    def _progress(self, history: Sequence[Batch]) -> _Progress:
        results: _Results = {deal.key: [] for deal in dealt(history)}
        for batch in history:
            for match in batch.played:
                results.setdefault(match.deal_key, []).append(match)
        unfinished = {key for batch in history for key in batch.unfinished}
        slots, stage = self.seeded(self.entrants), 0
        progress = _Progress([], [])
        while len(slots) > 1 and not progress.wanted:
            stage += 1
            losses = self._losses(len(slots))
            byes = len(slots) - len(losses) * self.seats
            progress.ties.extend(Tie(stage, (name,), (0,), (name,), "bye") for name in slots[:byes])
            following = dict(enumerate(slots[:byes]))
            for held, out in zip(_snake(byes, len(losses), self.seats), losses, strict=True):
                table = tuple(slots[slot] for slot in held)
                tie, wanted = self._tie(stage, table, out, results, unfinished)
                progress.ties.append(tie)
                progress.wanted.extend(wanted)
                # Winners take over the table's best slots, which keeps the bracket fixed.
                following.update(zip(held, tie.through, strict=False))
            slots = [following[slot] for slot in sorted(following)]
        return progress

    def _tie(
        self, stage: int, table: Table, out: int, results: _Results, unfinished: Container[DealKey]
    ) -> tuple[Tie, list[Deal]]:
        tables, cut = lineups(table, self.plan.sides), len(table) - out
        rounds = self.plan.rounds or 1
        for extra in range(TIE_BREAK_ROUNDS + 1):
            deals = [Deal(lineup, n) for n, lineup in enumerate(tables * (rounds + extra), 1)]
            # A deal that lost a rotation to our own error would favour some seats.
            whole = [results[d.key] for d in deals if len(results.get(d.key, ())) == self.seats]
            begun = [results[deal.key] for deal in deals if deal.key in unfinished]
            points, scores = _totals(table, [match for deal in whole + begun for match in deal])
            tie = Tie(stage, table, tuple(points[name] for name in table), (), "")
            if wanted := [
                deal for deal in deals if deal.key not in results or deal.key in unfinished
            ]:
                return tie, wanted
            order = sorted(self.seeded(table), key=lambda name: (-points[name], -scores[name]))
            last_in, first_out = order[cut - 1], order[cut]
            if points[last_in] != points[first_out]:
                reason = "extra deals" if extra else "points"
                break
        else:
            reason = "score" if scores[last_in] != scores[first_out] else "seeding"
        return tie._replace(through=tuple(order[:cut]), decided_by=reason), []


def _snake(first: int, tables: int, seats: int) -> Iterator[list[int]]:
    """The slots at each table: 1 with 8, 2 with 7, and so on."""
    for table in range(tables):
        across = (table, tables - 1 - table)
        yield [first + row * tables + across[row % 2] for row in range(seats)]


def _totals(table: Table, played: Sequence[MatchRanks]) -> tuple[_Totals, _Totals]:
    points, scores = defaultdict(list), defaultdict(list)
    for match in played:
        for seat, name in enumerate(match.names):
            points[name].append(match.share(seat))
            scores[name].append(match.scores[seat] if match.scores else 0)
    return (
        {name: round(math.fsum(points[name]), 6) for name in table},
        {name: math.fsum(scores[name]) for name in table},
    )
