"""One match's triggers: a private copy of the file for each seat, checked after every ply."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.engine.triggers import limits
from referee.engine.triggers.compiler import Program
from referee.engine.triggers.machine import Machine
from referee.engine.triggers.seat import Event, Seat, Timer
from referee.engine.triggers.survey import Survey
from referee.engine.triggers.syntax import Mistake
from referee.engine.triggers.verdicts import Ruling, Verdict, settle


class Cycle(NamedTuple):
    events: Sequence[Event] = ()
    ruling: Ruling | None = None


_QUIET = Cycle()


class Run:
    def __init__(self, program: Program, survey: Survey, file: str) -> None:
        self._program, self._survey, self._file = program, survey, file
        self._machines = [Machine(Seat(seat, survey), program) for seat in range(len(survey.sides))]
        self._started = False

    def check(self, cycle: int, playing: Sequence[int]) -> Cycle:
        """Checks the triggers of the seats still `playing`, in order, after `cycle` plies.

        The first check runs the file's top level too. If the ply ended the game by its own
        rules, the caller keeps the events and ignores the ruling.
        """
        plies = cycle - self._survey.cycle
        self._survey.advance(cycle, playing)
        events: list[Event] = []
        verdicts: list[Verdict] = []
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
                if not seat.verdict:
                    _check_triggers(machine)
            except Mistake as mistake:
                raise self._failure(mistake, number) from None
            if seat.events:
                events += seat.events
                seat.events.clear()
            if seat.verdict:
                verdicts.append(seat.verdict)
        self._started = True
        if not verdicts:
            return Cycle(events) if events else _QUIET
        # Results are published, and must not depend on the folder that the file was in.
        name = self._file.replace("\\", "/").rpartition("/")[2]
        return Cycle(events, settle(verdicts, playing, self._survey.sides, name))

    def timers(self) -> list[Timer | None]:
        return [machine.seat.timer() for machine in self._machines]

    def _failure(self, mistake: Mistake, seat: int) -> RefereeError:
        place = f"{self._file}:{mistake.at.line}:{mistake.at.column}" if mistake.at else self._file
        when = f"in cycle {self._survey.cycle}, seat {seat}"
        return RefereeError(f"{place}: error: {mistake.message} ({when})")


def _check_triggers(machine: Machine) -> None:
    seat, triggers = machine.seat, machine.triggers
    for trigger in triggers.copy():  # One added meanwhile waits for the next cycle.
        if shortcut := trigger.shortcut:
            if not shortcut(seat):
                continue
        else:
            _, condition, _, at = trigger
            value = machine.run(condition.code.first, {None: condition.frame}, at)
            if seat.verdict:
                return
            if value is False:
                continue
        action = trigger.action
        if machine.run(action.code.first, {None: action.frame}, trigger.at) is not True:
            del triggers[next(index for index, live in enumerate(triggers) if live is trigger)]
        if seat.verdict:
            return
