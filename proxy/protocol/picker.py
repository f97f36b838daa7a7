"""What a person is asked. The browser can only pick one of the choices, and none is a foul."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from referee.engine.picture import CardFace, GuidedNote, MoveNote, Picture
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
    on_card: str = ""  # The title of the card on the table that is its button.
    box: TextBox | None = None  # Filled in before the item is taken.

    def to_json(self) -> dict[str, Any]:
        shown = {"label": self.label, "cards": self.cards, "onCard": self.on_card}
        if self.box:
            return shown | {"box": asdict(self.box)}
        if isinstance(self.note, GuidedNote):
            shown |= {"prompts": list(self.note.prompts), "notation": self.note.notation}
        return shown | self.note.to_json() if self.note else shown


class Section(NamedTuple):
    title: str
    choices: Sequence[MenuItem]


class Picker(ABC):
    """Guides a person through one turn."""

    finished = False  # Whether the turn's last message has been given.

    @abstractmethod
    def ask(self) -> Sequence[Section]: ...

    @abstractmethod
    def resignation(self) -> Message:
        """The message by which the person leaves the match, at any point of the turn."""

    def picture(self) -> Picture | None:
        """The position as the turn's steps so far have left it, if they have changed it."""
        return None
