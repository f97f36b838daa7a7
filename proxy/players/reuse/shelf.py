"""Where processes wait between matches. Whoever owns a shelf ends them."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul
from referee.proxy.players.channel import Channel

T = TypeVar("T")

MOST_KEPT = 8


class _Kept(NamedTuple):
    name: str
    terms: Hashable
    channel: Channel
    farewell: bytes
    memory: int

    def end(self) -> None:
        with suppress(RefereeError):  # Its supervisor has gone, and so has it.
            self.channel.send(self.farewell)
            self.channel.close()


class Shelf:
    """For one thread. It holds `MOST_KEPT` processes, in no more memory than their match had."""

    def __init__(self) -> None:
        self._kept: list[_Kept] = []  # The one that has waited longest is first.

    def names(self) -> tuple[str, ...]:
        return tuple(kept.name for kept in self._kept)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Matches that are played in this block take from it and add to it."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def clear(self) -> None:
        while self._kept:
            self._kept.pop().end()

    def take(self, name: str, terms: Hashable) -> _Kept | None:
        for index in reversed(range(len(self._kept))):
            if self._kept[index][:2] == (name, terms):
                return self._kept.pop(index)
        return None

    def put(self, kept: _Kept, room: int) -> None:
        self._kept.append(kept)
        while len(self._kept) > MOST_KEPT or sum(each.memory for each in self._kept[:-1]) > room:
            self._kept.pop(0).end()


_in_use: ContextVar[Shelf | None] = ContextVar("shelf", default=None)
shelf_in_use = _in_use.get


class Place(NamedTuple):
    """One bot's place on a shelf. A process serves only matches on the `terms` of its first."""

    shelf: Shelf
    name: str
    terms: Hashable
    startup: float
    room: int  # The memory that the others may hold beside it.

    def take_over(self, greet: Callable[[Channel, bytes], T]) -> T | None:
        """What `greet` makes of a kept process and of what it has sent since its last answer.

        If that is None or a `Foul`, the process is ended, and nothing is held against the bot.
        """
        if not (kept := self.shelf.take(self.name, self.terms)):
            return None
        greeted = None
        try:
            with suppress(Foul, RefereeError):
                with kept.channel.resuming(self.startup) as late:
                    ready = greet(kept.channel, late)
                greeted = ready
        finally:
            if greeted is None:
                kept.end()
        return greeted

    def hand_back(self, channel: Channel, last_message: bytes, farewell: bytes) -> Channel:
        """After a match without a foul. Returns the channel to close, which has its stderr.

        The bot is sent `last_message` now, and `farewell` when it is ended.
        """
        if (left := channel.keep(last_message)) is None:
            return channel
        self.shelf.put(_Kept(self.name, self.terms, channel, farewell, left.memory), self.room)
        return _Left(left.output)


class _Left(Channel):
    def __init__(self, output: Mapping[int, str]) -> None:
        self._output = output

    def read(self) -> bytes:
        raise RefereeError("a bot was asked for an answer after its match")

    def output_by_turn(self) -> Mapping[int, str]:
        return self._output

    def close(self) -> str:
        return "".join(self._output.values())
