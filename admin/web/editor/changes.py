"""What the menus do to a file's text. Each change leaves the rest of the text as it was."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from referee.admin.web.editor.blocks import Block, blocks_of, comments_in
from referee.admin.web.editor.rules import ACTIONS, CONDITIONS, Rule, read_rule, write_rule
from referee.engine.files.errors import InputError
from referee.engine.triggers.mission import mission_lines

_REST_OF_LINE = re.compile(r"[ \t]*(;.*)?$", re.MULTILINE)


@dataclass
class SetRule:
    """Adds a rule at the end, or replaces the block at `index`."""

    kind: Literal["rule"]
    rule: Rule
    index: int | None = None

    def apply(self, text: str) -> str:
        blocks = blocks_of(text)
        if self.index is not None:
            start, end, *_ = _block(blocks, self.index)
            return text[:start] + self._written(comments_in(text[start:end])) + text[end:]
        if blocks and not blocks[-1].closed:  # It would swallow whatever came after it.
            start = blocks[-1].start
            return f"{text[:start]}{self._written()}\n\n{text[start:]}"
        gap = 2 - (len(text) - len(text.rstrip("\n"))) if text else 0
        return text + "\n" * gap + self._written() + "\n"

    def _written(self, comments: Sequence[str] = ()) -> str:
        names = {each.name for part in (*self.rule.groups, self.rule.actions) for each in part}
        known = names <= {*CONDITIONS, *ACTIONS}
        if known and read_rule(source := write_rule(self.rule, comments)) == self.rule:
            return source
        raise InputError("a trigger file cannot hold that value, so the change was not made")


@dataclass
class Remove:
    """The comments around the block stay."""

    kind: Literal["remove"]
    index: int

    def apply(self, text: str) -> str:
        start, end, *_ = _block(blocks_of(text), self.index)
        before, after = text[:start], text[end:]
        if before[-2:] in ("", "\n\n"):
            after = after.lstrip("\n")
            return before + after if after else before.removesuffix("\n")
        if before.endswith("\n"):
            return before + after.removeprefix("\n")
        return before + after


@dataclass
class Swap:
    """Swaps a block with the next. Where both have lines to themselves, their comments go too."""

    kind: Literal["swap"]
    index: int

    def apply(self, text: str) -> str:
        blocks = blocks_of(text)
        first, second = _block(blocks, self.index), _block(blocks, self.index + 1)
        if not (first.closed and second.closed):
            raise InputError("a form that is never closed cannot be moved; mend it in the source")
        earlier = blocks[self.index - 1].end if self.index else 0
        upper, lower = _with_comments(text, earlier, first), _with_comments(text, first.end, second)
        (a, b), (c, d) = (upper, lower) if upper and lower else (first[:2], second[:2])
        return text[:a] + text[c:d] + text[b:c] + text[a:b] + text[d:]


@dataclass
class SetMission:
    kind: Literal["title", "description"]
    value: str

    def apply(self, text: str) -> str:
        lines, header = text.split("\n"), list(mission_lines(text))
        own = [line.number - 1 for line in header if line.field == self.kind]
        after_title = header[-1].number if header and self.kind == "description" else 0
        at = own[0] if own else after_title
        rest = [line for index, line in enumerate(lines[at:], at) if index not in own]
        new = self._comments()
        if new and not header and rest[0].strip():
            new.append("")
        return "\n".join([*lines[:at], *new, *rest])

    def _comments(self) -> list[str]:
        wrapper = textwrap.TextWrapper(
            100,
            initial_indent=f";; {self.kind.capitalize()}: ",
            subsequent_indent=";;   ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        paragraphs = [self.value] if self.kind == "title" else self.value.splitlines()
        return [line for each in paragraphs for line in wrapper.wrap(" ".join(each.split()))]


Change = SetRule | Remove | Swap | SetMission


def _block(blocks: Sequence[Block], index: int) -> Block:
    if not 0 <= index < len(blocks):
        raise InputError("that trigger is no longer in the text")
    return blocks[index]


def _with_comments(text: str, earlier: int, block: Block) -> tuple[int, int] | None:
    """The block's lines and the comments right above them. None if it shares a line."""
    start = text.rfind("\n", 0, block.start) + 1
    rest = _REST_OF_LINE.match(text, block.end)
    if not rest or text[start : block.start].strip() or start < earlier:
        return None
    own = start
    while start > earlier:
        above = text.rfind("\n", 0, start - 1) + 1
        if above < earlier or not text[above:start].lstrip().startswith(";"):
            break
        start = above
    is_heading = not earlier and (not start or any(mission_lines(text[start:own])))
    return own if is_heading else start, rest.end()
