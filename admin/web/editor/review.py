"""What the page shows of a text: each block with its menus, its reading and its error."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

from referee.admin.web.editor.blocks import Block, blocks_of, comments_in
from referee.admin.web.replay.places import cell_names
from referee.engine.files.errors import InputError
from referee.engine.files.text import Source
from referee.engine.game import Game
from referee.engine.triggers import Scenario, mission_of
from referee.engine.triggers.builtins.arguments import ArgumentReader
from referee.engine.triggers.describe import Description, describe
from referee.engine.triggers.mission import mission_lines

_Checked = list[Description] | InputError


def review(text: str, game: Game | None) -> dict[str, Any]:
    """A rule depends on nothing else, so it is checked alone, and one error hides no other."""
    blocks = blocks_of(text)
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    shown = []
    for earlier, block in zip([0, *(each.end for each in blocks)], blocks, strict=False):
        line = bisect_right(line_starts, block.start)
        source = text[block.start : block.end]
        entry: dict[str, Any] = {"line": line, "column": block.start - line_starts[line - 1] + 1}
        entry |= {"source": source, "rule": block.rule and asdict(block.rule)}
        entry |= {"note": _note(text[earlier : block.start], not earlier)}
        entry |= {"readings": [], "error": None}
        shown.append(entry)
        if block.rule:
            checked = _checked_rule(source, game)
            if isinstance(checked, InputError):
                entry["error"] = _error(checked, line, entry["column"])
            else:
                entry["readings"] = [each.text for each in checked]
    _add_code_review(_checked(_without_rules(text, blocks), game), shown)
    return {"text": text, "mission": mission_of(Source("", text))._asdict(), "blocks": shown}


def _add_code_review(checked: _Checked, shown: Sequence[dict[str, Any]]) -> None:
    code = [entry for entry in shown if not entry["rule"]]
    starts = [(entry["line"], entry["column"]) for entry in code]

    def at(line: int | None, column: int | None) -> dict[str, Any]:
        return code[max(0, bisect_right(starts, (line or 1, column or float("inf"))) - 1)]

    if isinstance(checked, InputError):
        at(checked.line, checked.column)["error"] = _error(checked)
    else:
        for each in checked:
            at(each.line, each.column)["readings"].append(each.text)


def _checked(text: str, game: Game | None) -> _Checked:
    reader = ArgumentReader(game.vocabulary(), max(game.seats)) if game else ArgumentReader()
    try:
        return describe(Scenario(Source("", text), reader), cell_names(game))
    except InputError as error:
        return error


_checked_rule = lru_cache(maxsize=4096)(_checked)  # One edit leaves every other rule as it was.


def _error(error: InputError, line: int = 1, column: int = 1) -> dict[str, Any]:
    """`line` and `column` are where the text that was checked begins."""
    down, across = (error.line or 1) - 1, error.column or 1
    across += 0 if down else column - 1
    return {"line": line + down, "column": across, "message": error.message}


def _without_rules(text: str, blocks: Sequence[Block]) -> str:
    """With spaces for the rules, so that all else keeps its line and column."""
    pieces, end = [], 0
    for block in blocks:
        if block.rule:
            pieces += [text[end : block.start], re.sub(".", " ", text[block.start : block.end])]
            end = block.end
    return "".join(pieces) + text[end:]


def _note(gap: str, is_first: bool) -> str:
    """The comments above a block, but for the mission's own and one that ends an earlier line."""
    others = {line.number for line in mission_lines(gap)} if is_first else {1}
    kept = [line for number, line in enumerate(gap.split("\n"), 1) if number not in others]
    return " ".join(comment.lstrip(";").strip() for comment in comments_in("\n".join(kept)))
