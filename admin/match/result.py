"""How a match came out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

VICTORY, DEFEAT, DRAW = "victory", "defeat", "draw"


class CalledFoul(NamedTuple):
    kind: str
    rule: str
    turn: int  # Counted from 1; 0 before the first.
    message: str  # Any lines after the first are the end of the bot's stderr.
    evidence: str = ""  # The start of what the bot sent.

    @property
    def when(self) -> str:
        return f"in turn {self.turn}" if self.turn else "before play"


class PlayerResult(NamedTuple):
    name: str
    rank: int
    score: float
    outcome: str
    foul: CalledFoul | None = None
    side: int = 0
    resigned: bool = False


class ScenarioEvent(NamedTuple):
    cycle: int
    seat: int
    kind: str  # "message" or "sound".
    text: str


class Result(NamedTuple):
    game: str
    seed: int
    turns: int
    players: Sequence[PlayerResult]  # In seat order.
    reason: str = ""
    events: Sequence[ScenarioEvent] = ()
    starved: bool = False  # The host took enough of a bot's thinking time to change who wins.

    def to_json(self) -> dict[str, Any]:
        return dict(as_json(self))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        players = [
            PlayerResult(**player | {"foul": player["foul"] and CalledFoul(**player["foul"])})
            for player in stored["players"]
        ]
        events = [ScenarioEvent(**event) for event in stored["events"]]
        return cls(**{**stored, "players": players, "events": events})


def as_json(value: Any) -> Any:
    """`value` with each named tuple in it, at any depth, as a dictionary."""
    if hasattr(value, "_asdict") or isinstance(value, dict):
        fields = value if isinstance(value, dict) else value._asdict()
        return {key: as_json(item) for key, item in fields.items()}
    return list(map(as_json, value)) if isinstance(value, list | tuple) else value
