"""What the admin sends in every game, as values. They become XML only at the wire."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from referee.engine.foul import Foul
from referee.proxy.protocol.message import element, escape


class Outbound(Protocol):
    """A message to one seat. It never changes, and holds only what that seat may know."""

    def xml(self) -> str:
        """One line, without its newline."""


class Assent(NamedTuple):
    tag: str  # TRUE or OKAY.

    def xml(self) -> str:
        return f"<{self.tag}/>"


class FoulCall(NamedTuple):
    foul: Foul

    def xml(self) -> str:
        return element(self.foul.kind.value, msg=self.foul.message, rule=self.foul.rule)


class News(NamedTuple):
    """For a bot that registered for events."""

    kind: str
    facts: Mapping[str, object]
    text: str = ""

    def xml(self) -> str:
        return element("EVENT", escape(self.text), type=self.kind, **self.facts)


class Goodbye(NamedTuple):
    reason: str

    def xml(self) -> str:
        return element("TEND", msg=self.reason)
