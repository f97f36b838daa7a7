"""Where processes wait between matches. Whoever owns a shelf ends them."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from referee.engine.files.errors import RefereeError
from referee.proxy.players.channel import Channel

MOST_KEPT = 8


class KeptProcess(NamedTuple):
    name: str
    terms: Hashable  # Of its first match. It serves no others.
    channel: Channel
    farewell: bytes
    memory: int
    matches: int

    def end(self) -> None:
        with suppress(RefereeError):  # Its supervisor has gone.
            self.channel.send(self.farewell)
            self.channel.close()


class Shelf:
    """For one thread."""

    def __init__(self) -> None:
        self._kept: list[KeptProcess] = []  # The one that has waited longest is first.
        self._has_overflowed = False
        self.failures: Counter[str] = Counter()  # To take over each bot's process, in a row.

    def crowd(self) -> frozenset[str]:
        """The bots on it, once it has lacked room. Until then the order of matches is all one."""
        return frozenset(kept.name for kept in self._kept if self._has_overflowed)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Matches that are played in this block take from it and add to it."""
        token = _in_use.set(self)
        try:
            yield
        finally:
            _in_use.reset(token)

    def take(self, name: str, terms: Hashable) -> KeptProcess | None:
        for index in reversed(range(len(self._kept))):
            if self._kept[index][:2] == (name, terms):
                return self._kept.pop(index)
        return None

    def put(self, kept: KeptProcess, room: int) -> None:
        """`room` is the memory that all on the shelf may hold together."""
        self._kept.append(kept)
        while len(self._kept) > MOST_KEPT or sum(each.memory for each in self._kept) > room:
            self._has_overflowed = True
            self._kept.pop(0).end()

    def settle(self) -> None:
        """Those on it will not be wanted at once."""
        for kept in self._kept:
            with suppress(RefereeError):  # It is replaced when it is wanted.
                kept.channel.settle()

    def clear(self) -> None:
        self.failures.clear()
        while self._kept:
            self._kept.pop().end()


_in_use: ContextVar[Shelf | None] = ContextVar("shelf", default=None)
shelf_in_use = _in_use.get
