"""What one seat's copy of the file can change: its timer, its events and its verdict."""

from typing import Literal, NamedTuple

from referee.engine.triggers import limits
from referee.engine.triggers.survey import Survey
from referee.engine.triggers.syntax import Mistake
from referee.engine.triggers.verdicts import Outcome, Verdict


class Event(NamedTuple):
    cycle: int
    seat: int
    kind: Literal["message", "sound"]
    text: str


class Timer(NamedTuple):
    value: int
    running: bool
    increasing: bool


class Seat:
    def __init__(self, number: int, survey: Survey) -> None:
        self.number, self.side, self.survey = number, survey.sides[number], survey
        self.time: int | None = None  # Until the timer is set or started.
        self.running, self.increasing = False, True
        self.events: list[Event] = []
        self.verdict: Verdict | None = None
        self.line = 0  # Of the trigger that is running.

    def decide(self, outcome: Outcome) -> None:
        self.verdict = self.verdict or Verdict(outcome, self.number, self.line)

    def announce(self, kind: Literal["message", "sound"], text: str) -> None:
        if len(self.events) == limits.EVENTS_PER_CYCLE:
            raise Mistake(f"more events in one cycle than the limit of {limits.EVENTS_PER_CYCLE}")
        self.events.append(Event(self.survey.cycle, self.number, kind, text))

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
