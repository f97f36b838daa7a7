"""What one seat's copy of the file can change: its timer, its events and its verdict."""

from typing import Literal, NamedTuple

from engine.triggers import limits
from engine.triggers.survey import Survey
from engine.triggers.syntax import Mistake
from engine.triggers.verdicts import Outcome, Verdict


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
    __slots__ = ("events", "line", "number", "side", "survey", "timer", "verdict")

    def __init__(self, number: int, survey: Survey) -> None:
        self.number, self.side, self.survey = number, survey.sides[number], survey
        self.timer: Timer | None = None
        self.events: list[Event] = []
        self.verdict: Verdict | None = None
        self.line = 0  # Of the trigger that is running.

    def decide(self, outcome: Outcome) -> None:
        self.verdict = self.verdict or Verdict(outcome, self.number, self.line)

    def announce(self, kind: Literal["message", "sound"], text: str) -> None:
        if len(self.events) == limits.EVENTS_PER_CYCLE:
            raise Mistake(f"more events in one cycle than the limit of {limits.EVENTS_PER_CYCLE}")
        self.events.append(Event(self.survey.cycle, self.number, kind, text))

    def set_timer(self, value: int, increasing: bool) -> None:
        self.timer = Timer(value, self.timer is not None and self.timer.running, increasing)

    def start_timer(self) -> None:
        self.timer = (self.timer or Timer(0, False, True))._replace(running=True)

    def stop_timer(self) -> None:
        self.timer = self.timer and self.timer._replace(running=False)

    def tick(self, plies: int) -> None:
        if self.timer:
            value, running, increasing = self.timer
            if running:
                value = value + plies if increasing else max(value - plies, 0)
                self.timer = Timer(value, running, increasing)
