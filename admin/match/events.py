"""What a match tells as it goes. While an event is looked at, the match stands still."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from referee.admin.match.conversation import Conversation
from referee.admin.match.result import ScenarioEvent
from referee.proxy.protocol.dialects.base import Ply


class Exchanged(NamedTuple):
    """A seat was asked, and has answered or fouled. The match has yet to act on it."""

    seat: int
    moment: str  # "register", "turn", or a moment of the dialect such as "hand".
    turn: int
    conversation: Conversation


class Opened(NamedTuple):
    """The seats have been told the start, any offenders are out and the triggers have run."""

    playing: Sequence[int]


class Asking(NamedTuple):
    """These seats are about to be asked for their turn."""

    seats: Sequence[int]


class Moved(NamedTuple):
    """A turn was played, and the match is as it and the triggers left it."""

    answer: Exchanged
    ply: Ply
    ends_step: bool = True  # Each seat of a simultaneous step has an event, all after the step.


class Resigned(NamedTuple):
    answer: Exchanged


Event = Exchanged | Opened | Asking | Moved | Resigned | ScenarioEvent
Observer = Callable[[Event], None]
