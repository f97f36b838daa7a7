"""A match's log: its settings, everything that the bots put in, and the result.

What the admin sent is not stored, because replaying the inputs gives it again.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.admin.match.result import Result
from referee.admin.match.settings import MatchSettings
from referee.engine.foul import Foul
from referee.proxy.players.channel import Timing
from referee.proxy.protocol.exchange import TURN


class Entry(NamedTuple):
    """A bot's part in one exchange."""

    seat: int
    moment: str
    turn: int
    said: Sequence[bytes]
    fault: Foul | None  # What came in place of a message: silence, a hang-up or rubbish.
    timing: Timing


class Log(NamedTuple):
    settings: MatchSettings
    result: Result
    entries: Sequence[Entry]
    cases: Mapping[int, str]  # By seat, the test case that repeats its foul.
    stderr: Mapping[int, str]
    intact: bool = True  # False for a file that does not match its digest.

    def turn_times(self, seat: int) -> list[Timing]:
        return [e.timing for e in self.entries if e.seat == seat and e.moment == TURN]

    def to_xml(self) -> bytes:
        from referee.admin.match.log_xml import write_log

        return write_log(self)


def read_log(data: bytes, name: str, plugin: str | None = None) -> Log:
    """`plugin` is the path of a game in Python that the operator has named."""
    from referee.admin.match.log_xml import parse_log

    return parse_log(data, name, plugin)
