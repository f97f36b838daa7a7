"""Reads an engine's output a line at a time, in bounded memory.

A foul's evidence is written as XML, so that the foul's test case gives the same verdict.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import dropwhile

from referee.engine.files.errors import excerpt
from referee.engine.foul import Foul
from referee.proxy.players.channel import Channel
from referee.proxy.protocol.framing import MAX_BYTES
from referee.proxy.protocol.message import element
from referee.proxy.protocol.rules import STARTUP_TIMEOUT, TIMEOUT, TOO_LARGE, UNKNOWN_MESSAGE

_COMMANDS = ("id", "option", "uciok", "readyok", "bestmove", "info")
_BEST_MOVE = re.compile(r"bestmove (\S+)(?: ponder \S+)?")
# It starts with the newline before a line, which is found far sooner than `^`.
_WORTH_READING = re.compile(r"\n(?!info )(?>(?:[^\S\n]|\ufeff)*)(?!info\b)(.+)")


class EngineOutput:
    def __init__(self, channel: Channel, late: bytes = b"") -> None:
        self._channel = channel
        self._lines: deque[str] = deque()
        self._unfinished = late

    def is_at_rest(self) -> bool:
        """Whether all that has come and not been asked for is whole lines of `info`."""
        rest = "\n" + self._unfinished.decode(errors="replace")
        return not (self._lines or rest.rpartition("\n")[2] or _WORTH_READING.search(rest))

    def lines_until(self, word: str) -> Iterator[str]:
        """During start-up, when engines print banners and whatever else they like."""
        line = ""
        try:
            while word not in ((line := self._next()).split()[0], _command(line)):
                yield _command(line)
        except Foul as foul:
            note = f"The engine had yet to say '{word}'."
            note += f" Its last line was '{excerpt(line.rstrip())}'." if line else ""
            foul = self._explained(foul, note)
            if foul.rule == TIMEOUT.name:
                foul = STARTUP_TIMEOUT.broken(foul.message)
            raise foul from None

    def best_move(self) -> str:
        """Unknown lines are passed over, as UCI asks, unless they are all the answer there is."""
        stray = ""
        try:
            while (words := (line := self._next()).split())[0] != "bestmove":
                if late := _BEST_MOVE.fullmatch(_command(line)):
                    stray = ""
                    return self._last_move(late[1])
                stray = stray or line.rstrip()
        except Foul as foul:
            if stray and foul.rule == TIMEOUT.name:
                problem = f"'{excerpt(stray)}' is not an answer to 'go', and no 'bestmove' came."
                raise UNKNOWN_MESSAGE.broken(problem, _as_xml(stray[:2000])) from None
            raise self._explained(foul, "The engine had yet to say 'bestmove'.") from None
        return words[1] if len(words) > 1 else ""

    def _last_move(self, move: str) -> str:
        """`thinking... bestmove e2e4` may be a line of debugging, with the answer still to come."""
        self._channel.send(b"isready\n")
        answers: list[str] = []
        while (command := _command(line := self._next())) != "readyok":
            if (words := line.split())[0] == "bestmove":
                answers += words[1:2]
            elif later := _BEST_MOVE.fullmatch(command):
                move = later[1]
        return answers[0] if answers else move

    def _next(self) -> str:
        """The next line that is neither blank nor `info`."""
        while not self._lines:
            data = self._unfinished + self._channel.read()
            if len(data) > MAX_BYTES and b"\n" not in data[:MAX_BYTES]:
                problem = "A line may be at most 64 KiB, and this one goes on."
                raise TOO_LARGE.broken(problem, _as_xml(data.decode("latin-1"))[:MAX_BYTES])
            whole, _, self._unfinished = data.rpartition(b"\n")
            self._lines.extend(_WORTH_READING.findall("\n" + whole.decode("utf-8", "replace")))
            if not self._lines:
                self._channel.expect_chatter()
        return self._lines.popleft()

    def _explained(self, foul: Foul, note: str) -> Foul:
        if foul.rule == TOO_LARGE.name:
            return foul
        if self._unfinished:
            note += f" '{excerpt(self._unfinished)}' arrived without a newline."
        first, newline, rest = foul.message.partition("\n")
        return Foul(foul.kind, foul.rule, f"{first} {note}{newline}{rest}")


def _command(line: str) -> str:
    """The line from its first command on: UCI skips unknown words, and reads the rest."""
    return " ".join(dropwhile(lambda word: word not in _COMMANDS, line.split()))


def _as_xml(line: str) -> bytes:
    return element("UCI", line=line).encode()
