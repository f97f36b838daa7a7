"""How the verdicts of one cycle take effect together."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

Outcome = Literal["victory", "defeat", "draw"]


class Verdict(NamedTuple):
    outcome: Outcome
    seat: int
    line: int


class Ruling(NamedTuple):
    """`winners` or `drawn` ends the match. With `losers` alone, the other seats play on.

    `drawn` is a draw among the seats still playing once the `losers` have left.
    """

    winners: tuple[int, ...]
    losers: tuple[int, ...]
    drawn: bool
    reason: str


def settle(
    verdicts: Iterable[Verdict], playing: Sequence[int], sides: Sequence[int], file: str
) -> Ruling | None:
    by_side: dict[int, Verdict] = {}
    for verdict in sorted(verdicts, key=lambda verdict: verdict.seat):
        by_side.setdefault(sides[verdict.seat], verdict)

    def seats_with(outcome: Outcome) -> tuple[int, ...]:
        given = {side for side, verdict in by_side.items() if verdict.outcome == outcome}
        return tuple(seat for seat in playing if sides[seat] in given)

    def others(seats: Sequence[int]) -> tuple[int, ...]:
        return tuple(seat for seat in playing if seat not in seats)

    def because(*outcomes: Outcome) -> str:
        return _reason([v for v in by_side.values() if v.outcome in outcomes], file)

    if winners := seats_with("victory"):
        if not others(winners):
            return Ruling((), (), True, because("victory") + ", so a draw")
        return Ruling(winners, others(winners), False, because("victory"))
    if losers := seats_with("defeat"):
        if not others(losers):
            return Ruling((), (), True, because("defeat") + ", so a draw")
        if len({sides[seat] for seat in others(losers)}) == 1:
            return Ruling(others(losers), losers, False, because("defeat"))
    if not by_side:
        return None
    return Ruling((), losers, bool(seats_with("draw")), because("defeat", "draw"))


def _reason(verdicts: Iterable[Verdict], file: str) -> str:
    seats: dict[tuple[Outcome, int], list[str]] = {}
    for verdict in verdicts:
        seats.setdefault((verdict.outcome, verdict.line), []).append(str(verdict.seat))
    parts = []
    for (outcome, line), (*most, last) in seats.items():
        who = f"seats {', '.join(most)} and {last}" if most else f"seat {last}"
        parts.append(f"{outcome} for {who} by the trigger at {file}:{line}")
    return "; ".join(parts)
