"""A launched bot's output: with the student's own paths, turn by turn, and line by line if live."""

import codecs
import os
import re
from collections.abc import Callable

from referee.engine.files.errors import printable
from referee.proxy.bot import Bot
from referee.proxy.sandbox.messages import LIVE_BYTES, CappedOutput

LIVE_LINES = 20_000

_LONGEST_LINE = 2000  # Characters. A longer one is shown in parts.
_ENOUGH = f"[… no more is shown, after {LIVE_LINES:,} lines or 1 MiB; the log has its end …]"
# We start a Python package with -m, which adds these to each of its tracebacks.
_OUR_FRAMES = re.compile(r'(?m)^  File "<frozen runpy>", line \d+, in \w+\n')


class BotOutput:
    def __init__(self, bot: Bot) -> None:
        folder, own = bot.command.folder, bot.debugging.own_folder
        spellings = {os.path.abspath(folder), os.path.realpath(folder)} if folder else ()
        self._folders = [
            f"{scheme}{spelling}{os.sep}"
            for spelling in sorted(spellings, key=len, reverse=True)
            for scheme in ("file://", "")
        ]
        # Elsewhere paths start inside the submission, whose folder may bear a student's name.
        self._own = f"{own}{os.sep}" if own and own.parts else ""
        show = bot.debugging.show_line
        self.live = LiveOutput(show, self.own_paths) if show else None
        self.start_afresh()

    def start_afresh(self) -> None:
        self._turns: list[int] = []
        self._ends: list[int] = []
        self._size = self.last_turn = 0

    def own_paths(self, text: str) -> str:
        """`text` as if the bot had run in the student's folder, and not in our copy of it."""
        for folder in self._folders:
            text = text.replace(folder, self._own)
        return _OUR_FRAMES.sub("", text)

    def mark(self, turn: int, size: int) -> None:
        """The bot had written `size` bytes in all when it answered in this turn."""
        self.last_turn = turn
        if size > self._size:
            self._size = size
            self._turns.append(turn)
            self._ends.append(size)

    def by_turn(self, whole: CappedOutput) -> dict[int, str]:
        texts: dict[int, str] = {}
        turns = [*self._turns, self.last_turn]
        for turn, text in zip(turns, whole.pieces(self._ends), strict=True):
            if text:
                texts[turn] = texts.get(turn, "") + text
        return {turn: self.own_paths(text) for turn, text in texts.items()}


class LiveOutput:
    """Turns bytes into lines of plain text, as they come, up to a limit."""

    def __init__(self, show: Callable[[str], None], own_paths: Callable[[str], str]) -> None:
        self._show, self._own_paths = show, own_paths
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unfinished = ""
        self._bytes = self._lines = 0
        self._is_over = False

    def add(self, data: bytes) -> None:
        """Empty `data` is the end of the output."""
        if self._is_over:
            return
        self._bytes += len(data)
        text = self._own_paths(self._unfinished + self._decoder.decode(data, not data))
        *lines, self._unfinished = text.split("\n")
        is_last = not data or self._bytes >= LIVE_BYTES
        if self._unfinished and (is_last or len(self._unfinished) > _LONGEST_LINE):
            lines.append(self._unfinished)
            self._unfinished = ""
        parts = [
            line[at : at + _LONGEST_LINE].removesuffix("\r")
            for line in lines
            for at in range(0, len(line) or 1, _LONGEST_LINE)
        ]
        shown = [printable(part, keep="\t") for part in parts[: LIVE_LINES - self._lines]]
        self._lines += len(parts)
        self._is_over = self._bytes >= LIVE_BYTES or self._lines > LIVE_LINES
        try:
            for line in [*shown, _ENOUGH] if self._is_over else shown:
                self._show(line)
        except OSError:  # Nobody is reading, which must not hold up the bot.
            self._is_over = True
