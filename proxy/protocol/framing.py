"""Cuts a bot's bytes into messages.

A small scanner finds where an element closes, and lxml then parses it whole. The scanner
decides from the bytes so far and never from how they arrived, so every cut gives one verdict.
"""

import re
from functools import lru_cache

from lxml import etree

from referee.engine.files.errors import excerpt
from referee.engine.files.xml_file import PARSER, TooDeep, syntax_problem, to_node
from referee.engine.foul import Foul
from referee.proxy.protocol.message import Message
from referee.proxy.protocol.rules import MALFORMED_XML, TOO_LARGE

MAX_BYTES = 64 * 1024
MAX_DEPTH = 16
SHORT = 128  # Bytes in a message that is worth remembering.

_QUOTED_STRAY = 200
_DEBUG_HINT = "Print debug text on stderr."
_BOM = b"\xef\xbb\xbf"
_FILLER = re.compile(rb"(?>(?:[ \t\r\n]+|\xef\xbb\xbf|<!--.*?-->|<\?.*?\?>)*)", re.DOTALL)
_TAG_SO_FAR = re.compile(rb"""<(?>(?:[^<>"']++|"[^<"]*+"|'[^<']*+')*)(>|"[^<]*+|'[^<]*+)?""")
_NAME = rb"[A-Za-z_:\x80-\xff][-.\w:\x80-\xff]*+"
_START_TAG = re.compile(
    rb"""<(%b)(?>(?:\s++%b\s*+=\s*+(?:"[^"]*+"|'[^']*+'))*)\s*+(/?)>""" % (_NAME, _NAME)
)
_END_TAG = re.compile(rb"</(%b)\s*>" % _NAME)
_SECTIONS = ((b"<!--", b"-->"), (b"<?", b"?>"), (b"<![CDATA[", b"]]>"))


def parse_message(raw: bytes) -> Message:
    return Message(to_node(etree.fromstring(raw, PARSER), MAX_DEPTH), raw)


# Most messages are short and recur, and nothing ever changes a parsed one.
_parse_short = lru_cache(maxsize=1024)(parse_message)


class Framer:
    """Call `next` after each `feed`, and the buffer never outgrows the limit plus one read."""

    def __init__(self) -> None:
        self._buffer = b""
        self._skipped = 0  # Blanks and comments since the last message.
        self._scanned = 0
        self._open: list[bytes] = []

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def unfinished(self) -> bytes:
        return self._buffer

    def next(self) -> Message | None:
        """The next whole message, or None if more bytes are needed. Raises a `Foul`."""
        if not self._scanned:
            if not self._buffer or not self._skip_to_element():
                return None
            if message := self._whole_line():
                return message
        end = self._scan()
        if end is None:
            if len(self._buffer) >= MAX_BYTES:
                problem = "A message may be at most 64 KiB, and this one goes on."
                raise TOO_LARGE.broken(problem, self._buffer[:MAX_BYTES])
            return None
        try:
            return self._take(end)
        except etree.XMLSyntaxError as error:
            raise self._malformed(end, syntax_problem(error)) from None

    def stray_text(self) -> Foul | None:
        """The foul for text outside any message, if the buffer starts with some."""
        if self._buffer[:1] == b"<" or _BOM.startswith(self._buffer):
            return None
        line = self._buffer[:_QUOTED_STRAY].partition(b"\n")[0]
        hint = "Send UTF-8, with no NUL bytes." if b"\0" in line else _DEBUG_HINT
        problem = f"'{excerpt(line.rstrip())}' is not a message. {hint}"
        return MALFORMED_XML.broken(problem, line)

    def _skip_to_element(self) -> bool:
        buffer = self._buffer
        if buffer[0] == 60 and buffer[1:2].isalpha():
            return True
        room = MAX_BYTES - self._skipped
        filler = _FILLER.match(buffer, 0, room)
        assert filler
        self._skipped += filler.end()
        self._buffer = buffer = buffer[filler.end() :]
        room -= filler.end()
        seen = buffer[:room]
        if seen.startswith((b"<!--", b"<?")) or b"<!--".startswith(seen) or _BOM.startswith(seen):
            if len(seen) < room:
                return False
            problem = "More than 64 KiB of blanks or comments came without a message."
            raise TOO_LARGE.broken(problem, b" " * self._skipped + seen)
        if foul := self.stray_text():
            if len(buffer) >= _QUOTED_STRAY or b"\n" in buffer:
                raise foul
            return False  # Wait for the rest of the line, to quote it whole.
        return True

    def _whole_line(self) -> Message | None:
        """The usual case, quickly: the line is exactly one message."""
        end = self._buffer.find(b">\n", 0, MAX_BYTES) + 1
        if not end or self._buffer[1] in b"!?" or self._buffer[end - 2] in b"-?":
            return None
        try:
            return self._take(end)
        except (etree.XMLSyntaxError, TooDeep):
            return None

    def _take(self, end: int) -> Message:
        raw = self._buffer[:end]
        message = _parse_short(raw) if end <= SHORT else parse_message(raw)
        self._skipped = int(self._buffer[end : end + 1] == b"\n")
        self._buffer, self._scanned = self._buffer[end + self._skipped :], 0
        return message

    def _scan(self) -> int | None:
        """Reads on through whole tags. Returns where the message ends, once it does."""
        window = self._buffer[:MAX_BYTES]
        while (start := window.find(b"<", self._scanned)) >= 0:
            is_section = window[start + 1 : start + 2] in (b"!", b"?")
            end = self._section(window, start) if is_section else self._tag(window, start)
            if end is None:
                return None
            self._scanned = end
            if not self._open:
                return end
        self._scanned = len(window)
        return None

    def _section(self, window: bytes, start: int) -> int | None:
        for opening, closing in _SECTIONS:
            if opening.startswith(window[start : start + len(opening)]):
                end = window.find(closing, start + len(opening))
                return end + len(closing) if end >= 0 else None
        end = window.find(b">", start)
        if end < 0:
            return None
        raise self._malformed(end + 1, "DTDs and entity declarations are not allowed")

    def _tag(self, window: bytes, start: int) -> int | None:
        tag = _TAG_SO_FAR.match(window, start)
        assert tag
        end = tag.end()
        if tag[1] != b">":
            if end == len(window):
                return None
            raise self._malformed(end + 1, "a tag or a quote is left open")
        if opened := _START_TAG.fullmatch(window, start, end):
            if len(self._open) == MAX_DEPTH:
                raise TOO_LARGE.broken("Elements may be nested at most 16 deep.", window[:end])
            if not opened[2]:
                self._open.append(opened[1])
        elif not (closed := _END_TAG.fullmatch(window, start, end)):
            raise self._malformed(end, 'a tag is written <NAME key="value">')
        elif not self._open:
            raise self._malformed(end, "it closes an element that is not open")
        elif (due := self._open.pop()) != closed[1]:
            raise self._malformed(end, f"</{excerpt(due, 40)}> should come first")
        return end

    def _malformed(self, end: int, cause: str) -> Foul:
        sent = self._buffer[:end]
        return MALFORMED_XML.broken(f"'{excerpt(sent)}' is not XML: {cause}. {_DEBUG_HINT}", sent)
