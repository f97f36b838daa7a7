"""A person as a player. The match's thread waits here for what the server's threads bring."""

import secrets
import time
from collections.abc import Sequence
from threading import Condition

from referee.admin.match.events import Asking, Event, Observer
from referee.admin.match.log import Log
from referee.admin.match.match import Match
from referee.admin.web.replay.frames import Json, Replay, ending
from referee.engine.files.units import TimeControl
from referee.proxy.clock.fair import Timing
from referee.proxy.players.player import Player
from referee.proxy.protocol.message import Message, make_message
from referee.proxy.protocol.picker import MenuItem, Picker, Section
from referee.proxy.protocol.rules import TIMEOUT

_WAKE = 0.25  # Windows delivers Ctrl-C only between waits.
_LONG_POLL = 20.0
_FAREWELL = 5.0
_RESULT_KEPT = 120.0  # From the start, for a link that was not opened before the match ended.
_ARRIVAL = 600.0  # For opening the link, before which the person's clock does not run.


class HumanPlayer(Player):
    """Has a clock of their own, and takes nothing from one that a bot may share."""

    asked_at_once = True

    def __init__(self, name: str, clock: TimeControl) -> None:
        self.name, self.secret = name, secrets.token_urlsafe(16)
        self._clock, self._left = clock, clock.seconds
        self._started = time.monotonic()
        self._registered = False
        self._picker: Picker | None = None
        self._changed = Condition()  # Guards all that follows.
        self._version = 0
        self._replay: Replay | None = None
        self._sections: Sequence[Section] = ()
        self._prompt = 0  # Numbers the questions, so that a click meant for an old one is refused.
        self._chosen: MenuItem | None = None
        self._ending: Json | None = None
        self._table: int | None = None  # The picture in the middle of the person's turn.
        self._seen = self._told_ending = self._resigning = False

    def sit(self, match: Match, seat: int) -> Observer:
        """Gives the observer through which the person follows the match."""
        with self._changed:
            self._seat, self._replay = seat, (replay := Replay(match, seat))
            self._sat = time.monotonic()

        def observe(event: Event) -> None:
            with self._changed:
                frames = len(replay.frames)
                replay.observe(event)
                if len(replay.frames) > frames:
                    self._table = None
                    self._tell()
            if isinstance(event, Asking) and seat in event.seats:
                self._picker = match.session.picker(seat)

        return observe

    def receive(self) -> Message:
        if not self._registered:
            self._registered = True
            return make_message("REGISTER", name="human", legal="false")
        if self._picker is None or self._picker.finished:
            return make_message("TRUE")
        while (message := self._choose(self._picker)) is None:
            pass
        return message

    def start_clock(self, seconds: float) -> None:
        self._started = time.monotonic()

    def stop_clock(self) -> Timing:
        if self._picker is None:
            return Timing()
        spent, self._picker = time.monotonic() - self._started, None
        if self._clock.increment is not None:
            self._left += self._clock.increment - spent
        return Timing(spent, 0.0)

    def finish(self, log: Log) -> None:
        with self._changed:
            self._ending = ending(log)
            self._tell()

    def seconds_to_come(self) -> float:
        """How much longer the result is kept for a person who has not opened the link."""
        return 0.0 if self._seen else max(0.0, self._sat + _RESULT_KEPT - time.monotonic())

    def wait_until_told(self, seconds_to_come: float = 0.0) -> None:
        """Stays until a browser has the result, if one is following or may yet come."""
        started = time.monotonic()
        with self._changed:
            while not self._told_ending:
                if time.monotonic() - started >= seconds_to_come + _FAREWELL * self._seen:
                    return
                self._changed.wait(_WAKE)

    def resign(self) -> None:
        """At once in the person's turn, and otherwise when it comes."""
        with self._changed:
            self._resigning = True
            self._tell()

    def news(self, version: int, things: int, frames: int) -> Json:
        """Waits for something later than `version`, and gives what the browser lacks."""
        with self._changed:
            if not self._seen:
                self._seen, self._started = True, time.monotonic()
            self._changed.wait_for(lambda: self._version > max(version, 0), _LONG_POLL)
            if self._replay is None or not self._replay.frames:
                return {"version": 0}
            return self._replay.heading() | {
                "version": self._version,
                "person": self._seat,
                "things": self._replay.interner.things[things:],
                "frames": self._replay.frames[frames:],
                "prompt": self._prompt_json(),
                "table": self._table,
                "resigning": self._resigning,
                "ending": self._ending,
            }

    def told_ending(self) -> None:
        with self._changed:
            self._told_ending = True
            self._changed.notify_all()

    def answer(self, prompt: int, section: int, choice: int, text: str = "") -> bool:
        """Whether that choice was on offer. `text` is for one that has a box to type in."""
        with self._changed:
            offered = self._sections[section].choices if 0 <= section < len(self._sections) else ()
            if prompt != self._prompt or not 0 <= choice < len(offered):
                return False
            self._chosen, self._sections = offered[choice], ()
            if self._chosen.box:
                self._chosen.box.text = text
            self._tell()
            return True

    def _choose(self, picker: Picker) -> Message | None:
        """None after a step of the turn that sends nothing."""
        sections, picture = picker.ask(), picker.picture()
        with self._changed:
            assert self._replay
            self._table = self._replay.interner.picture(picture) if picture else None
            self._sections = [section for section in sections if section.choices]
            self._chosen = None
            self._prompt += 1
            self._tell()
            while not self._changed.wait_for(lambda: self._chosen or self._resigning, _WAKE):
                if self._seconds_left() <= (0 if self._seen else -_ARRIVAL):
                    self._sections = ()
                    raise TIMEOUT.broken(f"Your time, {self._clock}, ran out.")
            chosen, self._sections = self._chosen, ()
        return chosen.take() if chosen else picker.resignation()

    def _prompt_json(self) -> Json | None:
        if not self._sections:
            return None
        sections = [
            {"title": title, "choices": [choice.to_json() for choice in choices]}
            for title, choices in self._sections
        ]
        return {"id": self._prompt, "sections": sections, "seconds": self._seconds_left()}

    def _seconds_left(self) -> float:
        return self._left - (time.monotonic() - self._started)

    def _tell(self) -> None:
        self._version += 1
        self._changed.notify_all()
