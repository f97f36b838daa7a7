"""Mends the slips that would stop a rule file being YAML. Every line keeps its number."""

import re
from typing import NamedTuple

from referee.engine.files.errors import excerpt

_QUOTED = r"""(?<![^\s\[{,])(?:'(?>(?:[^']|'')*)'|"(?>(?:[^"\\]|\\.)*)")"""
_QUOTED_OR_COMMENT = re.compile(_QUOTED + r"|(?<!\S)#.*")
_ODD_KEY = r"([%!*@][^\s:,{}]*+)(?= *:(?: |$))"
_BLOCK_KEY = re.compile(r"^ *+(?:- ++)?" + _ODD_KEY)
_FLOW_KEY = re.compile(r"[{,] *+" + _ODD_KEY)
_ODD_SPACE = re.compile(r"[^\S \t]|\u200b")
_ITEM = re.compile(r" *+-(?: +|$)")
_OPENS_LIST = re.compile(r":(?: +&[\w-]+)?$")
_OPENS_TEXT = re.compile(r": +[|>][-+0-9]{0,2}$")


class Slip(NamedTuple):
    line: int
    message: str


class _List:
    """A block list that is still open, and how its latest item was moved."""

    def __init__(self, key_column: int, column: int) -> None:
        self.key_column, self.column = key_column, column
        self.shift = self.body_column = 0


def repair(text: str) -> tuple[str, list[Slip]]:
    mender = _Mender()
    lines = [mender.mend(line) for line in text.split("\n")]
    return "\n".join(lines), mender.slips


def unseen_cause(text: str, line: int) -> str:
    """The tail of an error at `line`, if white space there or just above may be to blame."""
    lines = enumerate(map(_structure, text.split("\n")[:line]), 1)
    for number, typed in [(number, typed) for number, typed in lines if typed][-2:]:
        if re.match(" *\t", typed):
            return f" (line {number} is indented with a tab, which counts as four spaces)"
        if _ODD_SPACE.search(typed):
            return f" (line {number} has a non-breaking or other special space; retype it)"
    return ""


class _Mender:
    def __init__(self) -> None:
        self.slips: list[Slip] = []
        self._number = 0
        self._lists: list[_List] = []
        self._bare_key: int | None = None  # The column of a key whose value is still to come.
        self._text_key: int | None = None  # The column of a key that holds `|` or `>` text.

    def mend(self, line: str) -> str:
        self._number += 1
        if line.lstrip(" \t")[:1] in ("", "#"):
            return line.replace("\t", " ")
        line = self._without_tabs(line)
        if self._text_key is not None and _indent(line) > self._text_key:
            return line
        line = self._aligned(self._with_quoted_keys(line))
        item, bare = _ITEM.match(line), _structure(line)
        key_column = item.end() if item else _indent(line)
        self._bare_key = key_column if _OPENS_LIST.search(bare) else None
        self._text_key = key_column if _OPENS_TEXT.search(bare) else None
        return line

    def _warn(self, message: str) -> None:
        self.slips.append(Slip(self._number, message))

    def _without_tabs(self, line: str) -> str:
        if "\t" not in line:
            return line
        body = line.lstrip(" \t")
        indent = line[: -len(body)]
        readings = ["four spaces in the indent"] * ("\t" in indent)
        readings += ["one space within the line"] * ("\t" in body)
        self._warn(f"a tab was read as {', and as '.join(readings)}")
        return indent.replace("\t", "    ") + body.replace("\t", " ")

    def _with_quoted_keys(self, line: str) -> str:
        bare = _structure(line)
        keys = list(_BLOCK_KEY.finditer(bare))
        if "{" in bare:
            keys += _FLOW_KEY.finditer(bare, bare.index("{"))
        parts, done = [], 0
        for key in keys:
            quoted = "'" + line[key.start(1) : key.end(1)].replace("'", "''") + "'"
            self._warn(f"the key {excerpt(key[1])} needs quotes; it was read as {excerpt(quoted)}")
            parts += [line[done : key.start(1)], quoted]
            done = key.end(1)
        return "".join(parts) + line[done:]

    def _aligned(self, line: str) -> str:
        column, item, lists = _indent(line), _ITEM.match(line), self._lists
        while lists and column < lists[-1].key_column + (not item):
            lists.pop()
        if item and self._bare_key is not None and column >= self._bare_key:
            lists.append(_List(self._bare_key, column))
        if not lists:
            return line
        current = lists[-1]
        if item:
            current.shift = current.column - column
            current.body_column = item.end() + current.shift
            if current.shift:
                self._warn("this '-' is out of line; it was read as an item of the list above")
        elif column == current.body_column:
            return line  # Only the dash was astray.
        return " " * (column + current.shift) + line[column:]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _structure(line: str) -> str:
    """The line without its comment, and with quoted text blanked out in place."""
    blanked = _QUOTED_OR_COMMENT.sub(lambda m: "" if m[0][0] == "#" else "_" * len(m[0]), line)
    return blanked.rstrip()
