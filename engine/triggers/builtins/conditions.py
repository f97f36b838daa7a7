"""The conditions. Each takes arguments that are already read, and gives a test for a seat."""

from collections.abc import Callable, Sequence

from referee.engine.triggers.builtins.arguments import Cells, Compare, Kinds, Player
from referee.engine.triggers.builtins.seat import SeatState
from referee.engine.triggers.builtins.view import GameView

Test = Callable[[SeatState], bool]
Lead = Compare | None  # How a side's count must stand to every rival's: `-most` and `-least`.

_Count = Callable[[GameView, int], int]  # Of a side.
_Holds = Callable[[GameView, int], bool]  # For a side.


def tally(
    name: str, lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Kinds
) -> Test:
    """`name` is the tally in the census: units, kills or deaths."""

    def counter(names: frozenset[str]) -> _Count:
        if len(names) == 1:
            (kind,) = names
            return lambda view, side: view.tally(name, side).get(kind, 0)

        def total(view: GameView, side: int) -> int:
            counts = view.tally(name, side)
            if names.issuperset(counts):
                return sum(counts.values())
            return sum([counts[kind] for kind in counts if kind in names])

        return total

    return _test(player, [counter(names) for names in _groups(kinds)], compare, quantity, lead)


def resource(lead: Lead, player: Player, compare: Compare, quantity: int, wanted: Kinds) -> Test:
    def counter(names: frozenset[str]) -> _Count:
        if len(names) == 1:
            (name,) = names
            return lambda view, side: view.resource(side, name)
        return lambda view, side: sum([view.resource(side, name) for name in names])

    return _test(player, [counter(names) for names in _groups(wanted)], compare, quantity, lead)


def score(player: Player, compare: Compare, quantity: int) -> Test:
    return _test(player, [lambda view, side: view.census.score(side)], compare, quantity)


def opponents(player: Player, compare: Compare, quantity: int) -> Test:
    return _test(player, [lambda view, side: len(view.rivals[side])], compare, quantity)


def near(
    lead: Lead, player: Player, compare: Compare, quantity: int, kinds: Kinds, cells: Cells
) -> Test:
    names = kinds.names

    def count(view: GameView, side: int) -> int:
        return view.owners(cells, names).count(side)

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

    def around_some(view: GameView, side: int) -> bool:
        for owners in view.owners_around(anchors, names, rescued):
            if compare(owners.count(side), quantity):
                return True
        return False

    def largest(view: GameView, side: int) -> int:
        return max([owners.count(side) for owners in view.owners_around(anchors, names, rescued)])

    if lead is None:
        return _for_player(player, around_some)
    leads = _test(player, [largest], compare, quantity, lead)
    return lambda seat: bool(seat.view.owners_around(anchors, names, rescued)) and leads(seat)


def elapsed(compare: Compare, quantity: int) -> Test:
    return lambda seat: compare(seat.view.cycle, quantity)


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
        return lambda seat: compare(only(seat.view, seat.side), quantity)

    def holds(view: GameView, side: int) -> bool:
        for count in counts:
            own = count(view, side)
            if compare(own, quantity) and (lead is None or _leads(view, side, count, own, lead)):
                return True
        return False

    return _for_player(player, holds)


def _leads(view: GameView, side: int, count: _Count, own: int, lead: Compare) -> bool:
    # Partners have one count between them, so only other sides are rivals.
    for rival in view.rivals[side]:  # noqa: SIM110 (a generator costs several times more)
        if not lead(own, count(view, rival)):
            return False
    return True


def _for_player(player: Player, holds: _Holds) -> Test:
    if isinstance(player, int):
        return lambda seat: holds(seat.view, seat.view.sides[player])
    if player == "this":
        return lambda seat: holds(seat.view, seat.side)
    decisive = player == "any"

    def over_seats(seat: SeatState) -> bool:
        view = seat.view
        answer: bool | None = view.known.get(holds)  # It is the same whichever seat asks.
        if answer is None:
            answer = not decisive
            for other in view.playing:
                if holds(view, view.sides[other]) == decisive:
                    answer = decisive
                    break
            view.known[holds] = answer
        return answer

    return over_seats
