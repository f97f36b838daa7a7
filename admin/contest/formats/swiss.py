"""Swiss: each round seats players with like results who have not met."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from referee.admin.contest.formats.base import Batch, Deal, Format, Plan
from referee.admin.contest.formats.meetings import Meetings, dealt
from referee.admin.contest.formats.no_rematch import fresh_round
from referee.admin.series.seating import circle


class Swiss(Format):
    name = "swiss"
    admits_entrants = False
    admits_rounds = True

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._rounds = plan.rounds or math.ceil(math.log2(len(self.entrants + plan.absent)))

    def next_batch(self, history: Sequence[Batch]) -> list[Deal]:
        meetings, order = Meetings(self.plan.sides, dealt(history)), self._standing(history)
        # Those who join late catch up in a batch of their own, which is no round.
        played = len(history) - len({at for _, at in self.plan.late if 0 < at < len(history)})
        if history and (joining := {name for name, at in self.plan.late if at == len(history)}):
            tables = [t for name in sorted(joining) for t in self._catch_up(name, order, played)]
            return [meetings.deal(meetings.with_new_partners(table)) for table in tables]
        if played >= self._rounds:
            return []
        tables = self._from_timetable(order, meetings)
        if history and not tables:
            tables = self._of_strangers(order, meetings, played)
        if not tables:
            # A bye goes to the lowest of those who have had the fewest.
            by_turn = sorted(order, key=lambda name: meetings.deals[name])
            byes = by_turn[len(order) - len(order) % self.seats :]
            order = [name for name in order if name not in byes]
            count = len(order) // self.seats
            if history:
                tables = _fewest_repeats(order, self.seats, meetings)
            else:  # The top seeds are kept apart.
                tables = [order[first::count] for first in range(count)]
        return [meetings.deal(meetings.with_new_partners(table)) for table in tables]

    def matches(self) -> int:
        return self._rounds * (len(self.entrants) // self.seats) * self.seats

    def note(self, history: Sequence[Batch] = ()) -> str | None:
        if self._rounds > self._most_rounds():
            count = len(self.entrants)
            return f"{count} players cannot play {self._rounds} rounds without some meeting again."
        met: set[frozenset[str]] = set()
        for number, batch in enumerate(history, 1):
            pairs = {frozenset(two) for deal in batch.deals for two in combinations(deal.table, 2)}
            if not met.isdisjoint(pairs):
                return f"Some players meet again in round {number}: no other pairing was found."
            met |= pairs
        return None

    def _catch_up(self, name: str, order: Sequence[str], rounds: int) -> list[list[str]]:
        """A table for each round that it missed, against opponents from all over the standings."""
        others, count = [other for other in order if other != name], rounds * (self.seats - 1)
        spread = [others[(2 * at + 1) * len(others) // (2 * count)] for at in range(count)]
        return [[name, *spread[first::rounds]] for first in range(rounds)]

    def _most_rounds(self) -> int:
        """Beyond this many, there are more meetings than pairs of players."""
        count = len(self.entrants)
        return math.comb(count, 2) // (count // self.seats * math.comb(self.seats, 2))

    def _of_strangers(self, order: list[str], meetings: Meetings, played: int) -> list[list[str]]:
        strangers = [
            sum(1 << place for place, b in enumerate(order) if a != b and not meetings.met[a, b])
            for a in order
        ]
        after = max(0, min(self._rounds, self._most_rounds()) - played - 1)
        found = fresh_round(strangers, [meetings.deals[name] for name in order], self.seats, after)
        return [[order[place] for place in table] for table in found or ()]

    def _standing(self, history: Sequence[Batch]) -> list[str]:
        """By mean result, so that a bye or an error of ours neither helps nor harms."""
        shares = defaultdict(list)
        for batch in history:
            for match in batch.played:
                for seat, name in enumerate(match.names):
                    shares[name].append(match.share(seat))

        def mean(name: str) -> float:
            return round(math.fsum(shares[name]) / len(shares[name]), 9) if shares[name] else 0.5

        return sorted(self.seeded(self.entrants), key=mean, reverse=True)

    def _from_timetable(self, order: Sequence[str], meetings: Meetings) -> list[list[str]]:
        """The closest-matched round of a round-robin that has not been used.

        With more rounds than half the players, free pairing can reach a dead end where somebody
        must meet again. A timetable cannot.
        """
        if self.seats > 2 or self._rounds <= len(order) // 2:
            return []
        place = {name: index for index, name in enumerate(order)}
        rounds = circle(self.seeded(self.entrants))
        if any(len({meetings.met[pair] for pair in pairs}) > 1 for pairs in rounds):
            return []  # It began as a shorter contest, freely paired.

        def cost(pairs: Sequence[tuple[str, str]]) -> tuple[int, int]:
            return meetings.met[pairs[0]], sum((place[a] - place[b]) ** 2 for a, b in pairs)

        return [list(pair) for pair in min(rounds, key=cost)]


def _fewest_repeats(order: Sequence[str], seats: int, meetings: Meetings) -> list[list[str]]:
    """From the top down, each with the nearest strangers; then swaps to undo any repeats."""
    left, tables = list(order), []
    while left:
        table = [left.pop(0)]
        while len(table) < seats:
            table.append(min(left, key=lambda name: sum(meetings.met[name, t] for t in table)))
            left.remove(table[-1])
        tables.append(table)
    while any(_swap_away(tables, index, meetings) for index in reversed(range(len(tables)))):
        pass
    return tables


def _swap_away(tables: list[list[str]], index: int, meetings: Meetings) -> bool:
    """Trades one player with the nearest table where that leaves fewer repeats."""

    def repeats(table: Sequence[str]) -> int:
        return sum(meetings.met[pair] ** 2 for pair in combinations(table, 2))

    ours = tables[index]
    if not repeats(ours):
        return False
    for other in sorted(range(len(tables)), key=lambda other: abs(other - index))[1:]:
        theirs = tables[other]
        before = repeats(ours) + repeats(theirs)
        for a in range(len(ours)):
            for b in range(len(theirs)):
                ours[a], theirs[b] = theirs[b], ours[a]
                if repeats(ours) + repeats(theirs) < before:
                    return True
                ours[a], theirs[b] = theirs[b], ours[a]
    return False
