"""A bot's foul, and the named rule that it broke."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    CHEATING = "CHEATING"  # Broke the game's rules.
    CONTRACT = "CONTRACT"  # Broke the protocol.
    TIMING = "TIMING"  # Out of order, or too slow.


class Foul(Exception):
    """Raised by a check. The match adds the seat and the turn.

    `message` tells the student what was wrong and what would have been right. `evidence` is
    the offending bytes. `reason` names the cause within a broad rule such as `illegal-move`.
    """

    def __init__(
        self, kind: Kind, rule: str, message: str, evidence: bytes = b"", reason: str = ""
    ) -> None:
        super().__init__(kind, rule, message, evidence, reason)  # So it survives pickling.
        self.kind, self.rule, self.message = kind, rule, message
        self.evidence, self.reason = evidence, reason

    def __str__(self) -> str:
        return f"{self.kind} ({self.rule}): {self.message}"


class Rule(NamedTuple):
    """One named check, as `referee rules` lists it. `summary` completes "The player …"."""

    name: str
    kind: Kind
    summary: str

    def broken(self, message: str, evidence: bytes = b"", reason: str = "") -> Foul:
        return Foul(self.kind, self.name, message, evidence, reason)


class Mutant(NamedTuple):
    """An admin that gets one rule wrong on purpose. `summary` completes "An admin that …"."""

    name: str
    rule: str
    summary: str

    @classmethod
    def overlooking(cls, rule: Rule) -> "Mutant":
        return cls(rule.name, rule.name, f"lets it pass when a player {rule.summary}")


BAD_MOVE_TEXT = Rule("bad-move-text", Kind.CONTRACT, "sends text that is not written like a move")
ILLEGAL_MOVE = Rule("illegal-move", Kind.CHEATING, "makes a move that the position does not allow")
