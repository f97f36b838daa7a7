"""What a person is asked. The browser can only pick one of the choices, and none is a foul."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from referee.engine.picture import CardFace, MoveNote
from referee.proxy.protocol.message import Message


@dataclass
class TextBox:
    """Where a person types a move that is on no list."""

    example: str
    text: str = ""  # What they last typed.
    problem: str = ""  # Why that was refused.


class MenuItem(NamedTuple):
    label: str
    take: Callable[[], Message | None]  # Gives the message to send, or None to ask again.
    cards: Sequence[Sequence[CardFace]] = ()
    note: MoveNote | None = None
    confirm: str = ""  # A question to ask first.
    box: TextBox | None = None  # Filled in before the item is taken.

    def to_json(self) -> dict[str, Any]:
        shown = {"label": self.label, "cards": self.cards, "confirm": self.confirm}
        if self.box:
            return shown | {"box": asdict(self.box)}
        if note := self.note:
            shown |= {"words": note.description, "clicks": list(note.clicks)}
            return shown | {"marks": dict(note.marks)}
        return shown


class Section(NamedTuple):
    title: str
    choices: Sequence[MenuItem]


class Picker(ABC):
    """Guides a person through one turn."""

    finished = False  # Whether the turn's last message has been given.

    @abstractmethod
    def ask(self) -> Sequence[Section]: ...
