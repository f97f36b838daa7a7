"""The conditions. Each takes arguments that are already read, and gives a test for a seat."""

from collections.abc import Callable, Sequence

from referee.engine.triggers.builtins.arguments import Cells, Compare, Kinds, Player
from referee.engine.triggers.builtins.seat import SeatState
from referee.engine.triggers.builtins.survey import Survey

Test = Callable[[SeatState], bool]
Lead = Compare | None  # How a side's count must stand to every rival's: `-most` and `-least`.

_Count = Callable[[Survey, int], int]  # Of a side.
_Holds = Callable[[Survey, int], bool]  # For a side.


def tally(
    name: str, lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Kinds
) -> Test:
    """`name` is the tally in the census: units, kills or deaths."""

    def counter(names: frozenset[str]) -> _Count:
        if len(names) == 1:
            (kind,) = names
            return lambda survey, side: survey.tally(name, side).get(kind, 0)

        def total(survey: Survey, side: int) -> int:
            counts = survey.tally(name, side)
            if names.issuperset(counts):
                return sum(counts.values())
            return sum([counts[kind] for kind in counts if kind in names])

        return total

    return _test(player, [counter(names) for names in _groups(kinds)], compare, quantity, lead)


def resource(lead: Lead, player: Player, compare: Compare, quantity: int, wanted: Kinds) -> Test:
    def counter(names: frozenset[str]) -> _Count:
        if len(names) == 1:
            (name,) = names
            return lambda survey, side: survey.resource(side, name)
        return lambda survey, side: sum([survey.resource(side, name) for name in names])

    return _test(player, [counter(names) for names in _groups(wanted)], compare, quantity, lead)


def score(player: Player, compare: Compare, quantity: int) -> Test:
    return _test(player, [lambda survey, side: survey.census.score(side)], compare, quantity)


def opponents(player: Player, compare: Compare, quantity: int) -> Test:
    return _test(player, [lambda survey, side: len(survey.rivals[side])], compare, quantity)


def near(
    lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Kinds, cells: Cells
) -> Test:
    names = kinds.names

    def count(survey: Survey, side: int) -> int:
        return survey.owners(cells, names).count(side)

    return _test(player, [count], compare, quantity, lead)


def near_unit(
    lead: Lead,
    player: Player,
    compare: Compare,
    quantity: int,
    kinds: Kinds,
    around: Kinds | Cells,
    rescued: bool = False,
) -> Test:
    if not isinstance(around, Kinds):
        return near(lead, player, compare, quantity, kinds, around)
    names, anchors = kinds.names, around.names

    def around_some(survey: Survey, side: int) -> bool:
        for owners in survey.owners_around(anchors, names, rescued):
            if compare(owners.count(side), quantity):
                return True
        return False

    def largest(survey: Survey, side: int) -> int:
        return max([owners.count(side) for owners in survey.owners_around(anchors, names, rescued)])

    if lead is None:
        return _for_player(player, around_some)
    leads = _test(player, [largest], compare, quantity, lead)
    return lambda seat: bool(seat.survey.owners_around(anchors, names, rescued)) and leads(seat)


def elapsed(compare: Compare, quantity: int) -> Test:
    return lambda seat: compare(seat.survey.cycle, quantity)


def timer(compare: Compare, quantity: int) -> Test:
    return lambda seat: seat.time is not None and compare(seat.time, quantity)


def _groups(choice: Kinds) -> list[frozenset[str]]:
    return [frozenset([name]) for name in choice.names] if choice.singly else [choice.names]


def _test(
    player: Player, counts: Sequence[_Count], compare: Compare, quantity: int, lead: Lead = None
) -> Test:
    """True when any one of `counts` passes the comparison, and leads if it must."""
    if player == "this" and len(counts) == 1 and lead is None:
        (only,) = counts
        return lambda seat: compare(only(seat.survey, seat.side), quantity)

    def holds(survey: Survey, side: int) -> bool:
        for count in counts:
            own = count(survey, side)
            if compare(own, quantity) and (lead is None or _leads(survey, side, count, own, lead)):
                return True
        return False

    return _for_player(player, holds)


def _leads(survey: Survey, side: int, count: _Count, own: int, lead: Compare) -> bool:
    # Partners have one count between them, so only other sides are rivals.
    for rival in survey.rivals[side]:  # noqa: SIM110 (a generator costs several times more)
        if not lead(own, count(survey, rival)):
            return False
    return True


def _for_player(player: Player, holds: _Holds) -> Test:
    if isinstance(player, int):
        return lambda seat: holds(seat.survey, seat.survey.sides[player])
    if player == "this":
        return lambda seat: holds(seat.survey, seat.side)
    decisive = player == "any"

    def over_seats(seat: SeatState) -> bool:
        survey = seat.survey
        answer: bool | None = survey.known.get(holds)  # It is the same whichever seat asks.
        if answer is None:
            answer = not decisive
            for other in survey.playing:
                if holds(survey, survey.sides[other]) == decisive:
                    answer = decisive
                    break
            survey.known[holds] = answer
        return answer

    return over_seats
