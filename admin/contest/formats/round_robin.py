"""The formats whose schedule does not depend on results."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, zip_longest

from referee.admin.contest.formats.base import Batch, Deal, Format, Plan, Table
from referee.admin.contest.formats.meetings import Meetings, dealt
from referee.admin.series.seating import circle, lineups
from referee.engine.files.errors import InputError
from referee.engine.seeds import derive

MOST_TABLES = 500  # In a round. Beyond it they are sampled, unless it takes more for all to meet.
MOST_DEALS = 20_000  # In a batch: `rounds` may be far more than a budget will let be played.


class _Schedule:
    """Every table that seats `host`, if there is one, with players from `pool`; or a sample."""

    def __init__(self, plan: Plan, pool: Sequence[str], host: Table = ()) -> None:
        if plan.by_lot:  # Or the order of play and the seating would undo any pseudonyms.
            pool = sorted(pool, key=lambda name: derive(plan.seed, "lot", name))
        self._plan, self._pool, self._host = plan, pool, host
        self._size = len(plan.sides) - len(host)
        self._rounds = plan.rounds or 1
        self._lineups = len(lineups(plan.sides, plan.sides))
        self.possible = math.comb(len(pool), self._size) * self._lineups
        to_meet_all = (
            1 if host or self._size == 1 else math.ceil((len(pool) - 1) / (self._size - 1))
        )
        self.quota = max(to_meet_all, MOST_TABLES * self._size // len(pool))
        self.sampled = len(plan.sides) > 2 and self.possible > MOST_TABLES

    def deals(self) -> int:
        if self.sampled:
            return math.ceil(self._rounds * self.quota * len(self._pool) / self._size)
        return self._rounds * self.possible

    def missing(self, earlier: Sequence[Deal]) -> Iterator[Deal]:
        if self.sampled:
            from referee.admin.contest.formats.sample import top_up

            meetings, quota = Meetings(self._plan.sides, earlier), self._rounds * self.quota
            seed = derive(self._plan.seed, "sample", *self._host)
            return top_up(meetings, self._pool, self._size, quota, seed, self._host)
        done, groups = {deal.key for deal in earlier}, self._groups()
        every = (
            Deal(table, round_ * self._lineups + number)
            for round_ in range(self._rounds)
            for group in groups
            for number, table in enumerate(lineups(self._host + group, self._plan.sides), 1)
        )
        return (deal for deal in every if deal.key not in done)

    def _groups(self) -> list[Table]:
        """In an order that keeps the players level all the way through."""
        if self._size == 1:
            return [(name,) for name in self._pool]
        if self._size == 2:
            seats = circle(range(len(self._pool)))
            return [(self._pool[min(p)], self._pool[max(p)]) for pairs in seats for p in pairs]
        left, ordered = list(combinations(self._pool, self._size)), []
        load: Counter[str] = Counter()
        while left:
            group = min(left, key=lambda group: sum(map(load.__getitem__, group)))
            left.remove(group)
            ordered.append(group)
            load.update(group)
        return ordered


class RoundRobin(Format):
    name = "round-robin"
    admits_entrants = admits_rounds = ranks_by_score = True

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._schedules = self._make_schedules()

    def _make_schedules(self) -> list[_Schedule]:
        return [_Schedule(self.plan, self.entrants)]

    def next_batch(self, history: Sequence[Batch]) -> list[Deal]:
        earlier = dealt(history)
        in_turn = zip_longest(*(schedule.missing(earlier) for schedule in self._schedules))
        return list(islice((deal for deals in in_turn for deal in deals if deal), MOST_DEALS))

    def matches(self) -> int:
        return self.seats * sum(schedule.deals() for schedule in self._schedules)

    def note(self, history: Sequence[Batch] = ()) -> str | None:
        if not self._schedules[0].sampled:
            return None
        possible = sum(schedule.possible for schedule in self._schedules)
        return (
            f"There are {possible:,} possible tables, too many to play. "
            f"This contest plays a balanced sample of {self.matches() // self.seats:,}."
        )


class Gauntlet(RoundRobin):
    """Each challenger plays the rest of the field. Challengers never meet."""

    name = "gauntlet"
    ranks_by_score = False

    def _make_schedules(self) -> list[_Schedule]:
        if not self.plan.challengers:
            raise InputError("a gauntlet needs `challengers`: the players who meet all the others")
        field = [name for name in self.entrants if name not in self.plan.challengers]
        if len(field) < self.seats - 1:
            raise InputError(
                f"challengers: at least {self.seats - 1} of the players must be left out of the "
                "list, to be their opponents"
            )
        hosts = (
            self.seeded(self.plan.challengers)
            if self.plan.by_lot
            else sorted(self.plan.challengers)
        )
        return [_Schedule(self.plan, field, (name,)) for name in hosts]
