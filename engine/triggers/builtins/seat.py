"""What one seat's copy of the file can change: its timer, its events and its decision."""

from typing import Literal, NamedTuple

from referee.engine.triggers import limits
from referee.engine.triggers.builtins.view import GameView
from referee.engine.triggers.syntax import TriggerError

DecisionKind = Literal["victory", "defeat", "draw"]


class Decision(NamedTuple):
    outcome: DecisionKind
    seat: int
    line: int


class Event(NamedTuple):
    cycle: int
    seat: int
    kind: Literal["message", "sound"]
    text: str


class Timer(NamedTuple):
    value: int
    running: bool
    increasing: bool


class SeatState:
    def __init__(self, number: int, view: GameView) -> None:
        self.number, self.side, self.view = number, view.sides[number], view
        self.time: int | None = None  # Until the timer is set or started.
        self.running, self.increasing = False, True
        self.events: list[Event] = []
        self.decision: Decision | None = None
        self.line = 0  # Of the trigger that is running.

    def decide(self, outcome: DecisionKind) -> None:
        self.decision = self.decision or Decision(outcome, self.number, self.line)

    def announce(self, kind: Literal["message", "sound"], text: str) -> None:
        if len(self.events) == limits.EVENTS_PER_CYCLE:
            raise TriggerError(
                f"more events in one cycle than the limit of {limits.EVENTS_PER_CYCLE}"
            )
        self.events.append(Event(self.view.cycle, self.number, kind, text))

    def set_timer(self, seconds: int, increasing: bool) -> None:
        self.time, self.increasing = seconds, increasing

    def start_timer(self) -> None:
        self.time, self.running = self.time or 0, True

    def stop_timer(self) -> None:
        self.running = False

    def tick(self, plies: int) -> None:
        time = (self.time or 0) + (plies if self.increasing else -plies)
        self.time = time if time > 0 else 0

    def timer(self) -> Timer | None:
        return None if self.time is None else Timer(self.time, self.running, self.increasing)
