"""A match's log: its settings, everything that the bots put in, and the result.

What the admin sent is not stored, because replaying the inputs gives it again.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from referee.admin.match import starvation
from referee.admin.match.result import Result
from referee.admin.match.settings import MatchSettings
from referee.engine.foul import Foul
from referee.proxy.clock.fair import Timing
from referee.proxy.protocol.exchange import TURN

# Of the rules by which a match is judged. Revision 1 called any clean end of a solo match a
# victory, and left notices off the game clock.
REVISION = 2


class Answer(NamedTuple):
    """A bot's part in one exchange."""

    seat: int
    moment: str
    turn: int
    said: Sequence[bytes]
    cut_off: Foul | None  # What came in place of a message: silence, a hang-up or rubbish.
    timing: Timing


class Log(NamedTuple):
    settings: MatchSettings
    result: Result
    answers: Sequence[Answer]
    cases: Mapping[int, str]  # By seat, the test case that repeats its foul.
    stderr: Mapping[int, str]
    intact: bool = True  # False for a file that does not match its digest.
    revision: int = REVISION
    # By seat: each turn in which it wrote to stderr, and how many characters.
    stderr_turns: Mapping[int, Sequence[tuple[int, int]]] = {}
    debugged: tuple[int, ...] = ()  # The seats that ran unconfined, with no clock.

    def output_by_turn(self, seat: int) -> list[tuple[int, str]]:
        """The seat's `stderr` in pieces, each with its turn. Empty if the log does not say."""
        text, turns = self.stderr.get(seat, ""), self.stderr_turns.get(seat, ())
        ends = [0, *accumulate(length for _, length in turns)]
        if ends[-1] != len(text):
            return []
        return [(turn, text[ends[at] : ends[at + 1]]) for at, (turn, _) in enumerate(turns)]

    def turn_times(self, seat: int) -> list[Timing]:
        return [e.timing for e in self.answers if e.seat == seat and e.moment == TURN]

    def host_share(self) -> float:
        """How much of the bots' thinking time the host took, from 0 to 1."""
        return starvation.host_share(e.timing for e in self.answers if e.moment == TURN)
