"""Adaptive: spends a budget of matches where the order is least certain."""

import math
from collections.abc import Sequence

from referee.admin.contest.formats.base import Batch, Deal, Format
from referee.admin.contest.formats.meetings import Meetings, dealt
from referee.engine.seeds import derive

DEFAULT_ROUNDS = 20  # Deals for each entrant, on average.
_GROWTH = 0.1  # A batch adds this much to what was played, so that refits stay few.


class Adaptive(Format):
    name = "adaptive"
    admits_entrants = admits_rounds = True

    def next_batch(self, history: Sequence[Batch]) -> list[Deal]:
        from referee.admin.contest.formats.sample import top_up
        from referee.admin.contest.formats.uncertainty import most_telling

        earlier = dealt(history)
        left = self.matches() // self.seats - len(earlier)
        if left <= 0:
            return []
        meetings = Meetings(self.plan.sides, earlier)
        seed = derive(self.plan.seed, "adaptive")
        if first_deals := list(top_up(meetings, self.entrants, self.seats, 1, seed)):
            return first_deals[:left]
        count = max(len(self.entrants) // self.seats, math.ceil(_GROWTH * len(earlier)))
        played = [match for batch in history for match in batch.played]
        order = self.seeded(self.entrants)
        return most_telling(order, self.plan.sides, played, meetings, min(count, left))

    def matches(self) -> int:
        if self.plan.budget is not None:
            return self.plan.budget // self.seats * self.seats
        places = (self.plan.rounds or DEFAULT_ROUNDS) * len(self.entrants)
        return math.ceil(places / self.seats) * self.seats

    def note(self, history: Sequence[Batch] = ()) -> str | None:
        needed = math.ceil(len(self.entrants) / self.seats) * self.seats
        if self.matches() >= needed:
            return None
        return f"The budget is too small for everyone to play: that takes {needed} matches."
