"""The connection to one bot: bytes each way, under a clock. It knows nothing of XML or of games."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple

from referee.engine.foul import Foul
from referee.proxy.clock.fair import Timing

FLUSH = "If the answer was written, flush the output after each message."


class Timeout(Foul):
    """Its message ends with `diagnosis`: what the bot was doing, and what may help."""

    diagnosis = ""


class Remains(NamedTuple):
    """Of a match whose process is kept."""

    output: Mapping[int, str]  # Its stderr, by turn.
    memory: int


class Channel(ABC):
    """Calls come in the order `start_clock`, any `send`s and `read`s, `stop_clock`.

    `send` may also come while the clock is stopped, for messages that need no answer.
    The defaults suit a channel with nothing at its far end.
    """

    def send(self, data: bytes) -> None:  # noqa: B027
        """Never blocks and never raises: a bot that does not read runs out of time instead."""

    def start_clock(self, seconds: float) -> None:  # noqa: B027
        """Gives the bot this long for everything until `stop_clock`."""

    @abstractmethod
    def read(self) -> bytes:
        """Waits for the bot's next bytes, at least one and at most 64 KiB.

        Raises a `Foul` from `protocol.rules` (`timeout`, `disconnected`, `crashed`,
        `out-of-memory`, …) once all that the bot sent in time has been read. Raises
        `RefereeError` instead if the host may be to blame.
        """

    def expect_chatter(self) -> None:  # noqa: B027
        """The bot writes while it thinks, so its every write need not interrupt it."""

    def check_host(self, foul: Foul) -> None:  # noqa: B027
        """Raises `RefereeError` if a failing host may have caused what the bot has sent."""

    def stop_clock(self) -> Timing:
        return Timing()

    def end_input(self) -> None:  # noqa: B027
        """Lets the bot see the end of its input once it has read what was sent."""

    def mark_output(self, turn: int) -> None:  # noqa: B027
        """What the bot has written to stderr since the last mark belongs to this turn."""

    def output_by_turn(self) -> Mapping[int, str]:
        """Once closed: its stderr, in the order written."""
        return {}

    def own_paths(self, text: str) -> str:
        """The bot's `text`, with its files named as the student knows them."""
        return text

    def prepare_to_keep(self) -> bool:
        """Comes as the bot registers for the first time. False if it cannot be kept."""
        return False

    def keep(self, last_message: bytes = b"") -> Remains | None:
        """In place of `close`: the bot stands still until it is resumed. None if it is unfit."""
        return None

    def settle(self) -> None:  # noqa: B027
        """A kept bot will not be wanted at once."""

    def resuming(self, seconds: float) -> AbstractContextManager[bytes]:
        """Wakes a kept bot, and gives what it has sent since its last answer.

        Reads in the block have `seconds` in all, and judge nothing. After it, a match may begin.
        """
        raise NotImplementedError

    def close(self) -> str:
        """Ends the bot and all that it started. Returns its stderr, capped. May be repeated."""
        return ""
