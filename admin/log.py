"""A match's log: its settings, everything that the bots put in, and the result.

What the admin sent is not stored, because replaying the inputs gives it again.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from admin.result import Result
from admin.settings import MatchSettings
from engine.foul import Foul
from proxy.channel import Timing
from proxy.dialects.exchange import TURN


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
        from admin.log_xml import write_log

        return write_log(self)


def read_log(data: bytes, name: str, plugin: str | None = None) -> Log:
    """`plugin` is the path of a game in Python that the operator has named."""
    from admin.log_xml import parse_log

    return parse_log(data, name, plugin)
