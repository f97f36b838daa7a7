"""One match's triggers: a private copy of the file for each seat, checked after every ply."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.engine.triggers import limits
from referee.engine.triggers.builtins.seat import Decision, DecisionKind, Event, SeatState, Timer
from referee.engine.triggers.builtins.view import COUNTS, GameView
from referee.engine.triggers.runtime.compiler import Script
from referee.engine.triggers.runtime.machine import Machine
from referee.engine.triggers.syntax import TriggerError


class Ruling(NamedTuple):
    """`winners` or `drawn` ends the match. With `losers` alone, the other seats play on.

    `drawn` is a draw among the seats still playing once the `losers` have left.
    """

    winners: tuple[int, ...]
    losers: tuple[int, ...]
    drawn: bool
    reason: str


class Cycle(NamedTuple):
    events: Sequence[Event] = ()
    ruling: Ruling | None = None


_QUIET = Cycle()


class Run:
    def __init__(self, program: Script, view: GameView, file: str) -> None:
        self._program, self._view, self._file = program, view, file
        seats = range(len(view.sides))
        self._machines = [Machine(SeatState(seat, view), program) for seat in seats]
        self._started = False

    def check(self, cycle: int, playing: Sequence[int]) -> Cycle:
        """Checks the triggers of the seats still `playing`, in order, after `cycle` plies.

        The first check runs the file's top level too. If the ply ended the game by its own
        rules, the caller keeps the events and ignores the ruling.
        """
        plies = cycle - self._view.cycle
        changed = self._view.advance(cycle, playing)
        events: list[Event] = []
        decisions: list[Decision] = []
        for number in playing:
            machine = self._machines[number]
            seat = machine.seat
            machine.steps_left = limits.STEPS_PER_CYCLE
            if seat.running:
                seat.tick(plies)
            try:
                if not self._started:
                    for at, first in self._program.top_level:
                        machine.run(first, machine.top, at)
                if not seat.decision:
                    _check_triggers(machine, changed)
            except TriggerError as error:
                raise self._failure(error, number) from None
            if seat.events:
                events += seat.events
                seat.events.clear()
            if seat.decision:
                decisions.append(seat.decision)
        self._started = True
        if not decisions:
            return Cycle(events) if events else _QUIET
        # Results are published, and must not depend on the folder that the file was in.
        name = self._file.replace("\\", "/").rpartition("/")[2]
        return Cycle(events, settle(decisions, playing, self._view.sides, name))

    def timers(self) -> list[Timer | None]:
        return [machine.seat.timer() for machine in self._machines]

    def fired(self) -> list[Mapping[tuple[int, int], int]]:
        """For each seat, how often the trigger added at each line and column has fired."""
        return [machine.fired for machine in self._machines]

    def _failure(self, error: TriggerError, seat: int) -> RefereeError:
        place = f"{self._file}:{error.at.line}:{error.at.column}" if error.at else self._file
        when = f"in cycle {self._view.cycle}, seat {seat}"
        return RefereeError(f"{place}: error: {error.message} ({when})")


def _check_triggers(machine: Machine, changed: int) -> None:
    """A condition that was false is passed over until something that it reads has changed."""
    seat, triggers = machine.seat, machine.triggers
    if (due := machine.due.get(changed)) is None:
        changed = changed if machine.due else COUNTS
        due = machine.due[changed] = [t for t in triggers if t.condition.code.reads <= changed]
    for trigger in due:  # One added meanwhile waits for the next cycle.
        if shortcut := trigger.shortcut:
            if not shortcut(seat):
                continue
        else:
            _, condition, _, at = trigger
            value = machine.run(condition.code.first, {None: condition.frame}, at)
            if seat.decision:
                return
            if value is False:
                continue
        action = trigger.action
        machine.due.clear()
        machine.fired[trigger.at.line, trigger.at.column] += 1
        if machine.run(action.code.first, {None: action.frame}, trigger.at) is not True:
            del triggers[next(index for index, live in enumerate(triggers) if live is trigger)]
        if seat.decision:
            return


def settle(
    decisions: Iterable[Decision], playing: Sequence[int], sides: Sequence[int], file: str
) -> Ruling:
    """How the decisions of one cycle, of which there is at least one, take effect together."""
    by_side: dict[int, Decision] = {}
    for decision in sorted(decisions, key=lambda decision: decision.seat):
        by_side.setdefault(sides[decision.seat], decision)

    def seats_with(outcome: DecisionKind) -> tuple[int, ...]:
        given = {side for side, decision in by_side.items() if decision.outcome == outcome}
        return tuple(seat for seat in playing if sides[seat] in given)

    def others(seats: Sequence[int]) -> tuple[int, ...]:
        return tuple(seat for seat in playing if seat not in seats)

    def because(*outcomes: DecisionKind) -> str:
        return _reason([v for v in by_side.values() if v.outcome in outcomes], file)

    is_solo = len(set(sides)) == 1  # Otherwise a verdict that all share tells nobody apart.
    if winners := seats_with("victory"):
        if not others(winners) and not is_solo:
            return Ruling((), (), True, because("victory") + ", so a draw")
        return Ruling(winners, others(winners), False, because("victory"))
    if losers := seats_with("defeat"):
        if not others(losers) and not is_solo:
            return Ruling((), (), True, because("defeat") + ", so a draw")
        if len({sides[seat] for seat in others(losers)}) == 1:
            return Ruling(others(losers), losers, False, because("defeat"))
    return Ruling((), losers, bool(seats_with("draw")), because("defeat", "draw"))


def _reason(decisions: Iterable[Decision], file: str) -> str:
    seats: dict[tuple[DecisionKind, int], list[str]] = {}
    for decision in decisions:
        seats.setdefault((decision.outcome, decision.line), []).append(str(decision.seat))
    parts = []
    for (outcome, line), (*most, last) in seats.items():
        who = f"seats {', '.join(most)} and {last}" if most else f"seat {last}"
        parts.append(f"{outcome} for {who} by the trigger at {file}:{line}")
    return "; ".join(parts)
