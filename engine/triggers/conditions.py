"""The conditions. Each takes arguments that are already read, and gives a test for a seat."""

from collections.abc import Callable, Iterable, Sequence

from engine.census import Unit
from engine.triggers.arguments import Cells, Choice, Compare, Player
from engine.triggers.seat import Seat
from engine.triggers.survey import Survey

Test = Callable[[Seat], bool]
Lead = Compare | None  # How a side's count must stand to every rival's: `-most` and `-least`.

_Count = Callable[[Survey, int], int]  # Of a side.
_Holds = Callable[[Survey, int], bool]  # For a side.


def tally(
    name: str, lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Choice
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


def resource(lead: Lead, player: Player, compare: Compare, quantity: int, wanted: Choice) -> Test:
    def counter(names: frozenset[str]) -> _Count:
        if len(names) == 1:
            (name,) = names
            return lambda survey, side: survey.resource(side, name)
        return lambda survey, side: sum([survey.resource(side, name) for name in names])

    return _test(player, [counter(names) for names in _groups(wanted)], compare, quantity, lead)


def score(player: Player, compare: Compare, quantity: int) -> Test:
    return _test(player, [lambda survey, side: survey.census.score(side)], compare, quantity)


def opponents(player: Player, compare: Compare, quantity: int) -> Test:
    def count(survey: Survey, side: int) -> int:
        rivals = 0
        for seat in survey.playing:
            if survey.sides[seat] != side:
                rivals += 1
        return rivals

    return _test(player, [count], compare, quantity)


def near(
    lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Choice, cells: Cells
) -> Test:
    def count(survey: Survey, side: int) -> int:
        units = survey.known.get((cells, "units"))
        if units is None:
            units = survey.known[cells, "units"] = [*filter(None, map(survey.board().get, cells))]
        return _owned(units, side, kinds.names)

    return _test(player, [count], compare, quantity, lead)


def near_unit(
    lead: Lead,
    player: Player,
    compare: Compare,
    quantity: int,
    kinds: Choice,
    around: Choice | Cells,
    rescued: bool = False,
) -> Test:
    if not isinstance(around, Choice):
        return near(lead, player, compare, quantity, kinds, around)
    names, anchors = kinds.names, around.names

    def counts(survey: Survey, side: int) -> Sequence[int]:
        found: list[int] | None = survey.known.get(key := (side, names, anchors, rescued))
        if found is None:
            found = survey.known[key] = []
            for units in survey.surroundings(anchors):
                found.append(_owned(units, side, names, rescued))
        return found

    def around_some(survey: Survey, side: int) -> bool:
        for count in counts(survey, side):  # noqa: SIM110 (a generator costs several times more)
            if compare(count, quantity):
                return True
        return False

    if lead is None:
        return _for_player(player, around_some)
    largest = _test(
        player, [lambda survey, side: max(counts(survey, side))], compare, quantity, lead
    )
    return lambda seat: bool(seat.survey.surroundings(anchors)) and largest(seat)


def elapsed(compare: Compare, quantity: int) -> Test:
    return lambda seat: compare(seat.survey.cycle, quantity)


def timer(compare: Compare, quantity: int) -> Test:
    return lambda seat: seat.timer is not None and compare(seat.timer.value, quantity)


def _groups(choice: Choice) -> list[frozenset[str]]:
    return [frozenset([name]) for name in choice.names] if choice.singly else [choice.names]


def _owned(units: Iterable[Unit], side: int, kinds: frozenset[str], rescued: bool = False) -> int:
    count = 0
    for unit in units:
        if unit.side == side and unit.kind in kinds and (unit.rescued or not rescued):
            count += 1
    return count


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
    for seat in survey.playing:
        rival = survey.sides[seat]
        if rival != side and not lead(own, count(survey, rival)):
            return False
    return True


def _for_player(player: Player, holds: _Holds) -> Test:
    if isinstance(player, int):
        return lambda seat: holds(seat.survey, seat.survey.sides[player])
    if player == "this":
        return lambda seat: holds(seat.survey, seat.side)
    decisive = player == "any"

    def over_seats(seat: Seat) -> bool:
        survey = seat.survey
        for other in survey.playing:
            if holds(survey, survey.sides[other]) == decisive:
                return decisive
        return not decisive

    return over_seats
