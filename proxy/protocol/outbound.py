"""What the admin sends in every game, as values. They become XML only at the wire."""

from collections.abc import Mapping, Sequence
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
    position: str | None = None  # The seat's last view.
    observation: str | None = None  # JSON.
    scores: Sequence[float] | None = None  # By seat, once the match is over.
    reuse: bool = False  # Its process is kept, and may be sent `Again`.

    def xml(self) -> str:
        scores = None if self.scores is None else " ".join(map(str, self.scores))
        view = {"position": self.position, "observation": self.observation}
        reuse = "true" if self.reuse else None
        return element("TEND", msg=self.reason, **view, scores=scores, reuse=reuse)


class Again(NamedTuple):
    """Asks a kept bot to register for another match."""

    seed: int  # In place of REFEREE_BOT_SEED.

    def xml(self) -> str:
        return element("AGAIN", seed=self.seed)
