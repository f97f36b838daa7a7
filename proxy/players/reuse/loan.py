"""One seat's use of a shelf in one match: taking over a process, and handing it back."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from referee.engine.files.errors import RefereeError
from referee.engine.files.units import counted
from referee.engine.foul import Foul
from referee.proxy.players.channel import Channel
from referee.proxy.players.reuse.shelf import KeptProcess, Shelf

T = TypeVar("T")

_MOST_FAILURES = 3  # In a row. Each may cost the whole start-up limit.


@dataclass
class Loan:
    shelf: Shelf
    name: str
    terms: Hashable
    startup: float
    room: int
    earlier_matches: int = 0  # Of the process that it has taken over.

    def take_over(self, greet: Callable[[Channel, bytes], T | None]) -> T | None:
        """What `greet` makes of a kept process, given what that has sent since its last answer.

        If that is None or a `Foul`, the process is ended, and nothing is held against the bot.
        """
        if not (kept := self.shelf.take(self.name, self.terms)):
            return None
        greeted, self.earlier_matches = None, kept.matches
        try:
            with suppress(Foul, RefereeError):
                with kept.channel.resuming(self.startup) as late:
                    ready = greet(kept.channel, late)
                greeted = ready
        finally:
            if greeted is None:
                self.shelf.failures[self.name] += 1
                self.earlier_matches = 0
                kept.end()
            else:
                self.shelf.failures.pop(self.name, 0)
        return greeted

    def is_worth_keeping(self) -> bool:
        return self.shelf.failures[self.name] < _MOST_FAILURES

    def hand_back(
        self,
        channel: Channel,
        last_message: bytes = b"",
        farewell: bytes = b"",
        played: bool = True,
    ) -> Channel:
        """After a match without a foul. Returns the channel to close, which has its stderr.

        The bot is sent `last_message` now, and `farewell` when it is ended. One that has only
        registered has not `played`.
        """
        if (remains := channel.keep(last_message)) is None:
            return channel
        facts = farewell, remains.memory, self.earlier_matches + played
        self.shelf.put(KeptProcess(self.name, self.terms, channel, *facts), self.room)
        return _Closed(remains.output)

    def end_after_foul(self, channel: Channel) -> Channel:
        """A single match may not repeat the foul of a kept process, so its stderr says why."""
        if not self.earlier_matches:
            return channel
        channel.close()
        output, earlier = channel.output_by_turn(), counted(self.earlier_matches, "match")
        note = f"[This process was reused, after {earlier}.]\n"
        return _Closed({0: note + output.get(0, "")} | {t: output[t] for t in output if t})


class _Closed(Channel):
    def __init__(self, output: Mapping[int, str]) -> None:
        self._output = output

    def read(self) -> bytes:
        raise RefereeError("a bot was asked for an answer after its match")

    def output_by_turn(self) -> Mapping[int, str]:
        return self._output

    def close(self) -> str:
        return "".join(self._output.values())
