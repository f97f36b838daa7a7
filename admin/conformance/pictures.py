"""Tries what a game shows: its pictures, its notes on moves, and what it keeps hidden."""

import json
import math
from collections.abc import Iterator, Sequence
from typing import get_args, get_type_hints

from referee.admin.conformance.findings import Checked, Trace
from referee.admin.conformance.playing import expect
from referee.admin.conformance.walk import Walk
from referee.admin.web.replay.pictures import Interner
from referee.engine.files.errors import excerpt
from referee.engine.how_to_play import how_to_play
from referee.engine.picture import Cell, Mark, MoveNote, Picture
from referee.engine.steps import Step, explain_move

_SHAPES = get_args(get_type_hints(Cell)["shape"])
_ADVICE = "The fields of Picture and MoveNote are in the manual, under 'Adding a game'."


def try_pictures(walk: Walk, step: Step | None) -> None:
    before, cells = walk.look(), set[str]()
    if not walk.steps:
        with walk.calling("pictures", f"how_to_play({walk.seats})", "It returns lines of text."):
            how_to_play(walk.game, walk.seats)
    for seat in (None, *range(walk.seats)):
        with walk.calling("pictures", call := f"picture({seat})", _ADVICE):
            picture = walk.state.picture(seat)
            walk.tell(Checked("pictures", "the game draws none" if picture is None else ""))
            if picture is None:
                continue
            for flaw in _flaws(picture, walk.sides):
                raise walk.failure("pictures", f"{call} {flaw}", _ADVICE, walk.line_of("picture"))
            (drawn := Interner()).picture(picture)
            json.dumps(drawn.things, allow_nan=False)
            cells |= {cell.name for cell in picture.cells}
    expect(walk, before, "queries", "after picture()", walk.line_of("picture"))
    place = walk.line_of("explain_for", "explain")
    for seat, move in (step or {}).items():
        with walk.calling("pictures", call := f"explain('{excerpt(move)}')", _ADVICE):
            for flaw in _flaws_of_note(explain_move(walk.state, seat, move), cells):
                raise walk.failure("pictures", f"{call} {flaw}", _ADVICE, place)
        expect(walk, before, "queries", f"after {call}", place)


def _flaws(picture: Picture, sides: Sequence[int]) -> Iterator[str]:
    if not isinstance(picture, Picture):
        yield f"gave {excerpt(repr(picture))}, which is not a Picture"
    names = set()
    for cell in picture.cells:
        if cell.name in names:
            yield f"has two cells called {cell.name!r}"
        if cell.shape not in _SHAPES or not math.isfinite(cell.x + cell.y):
            yield f"has {cell}; x and y are numbers, and the shapes are {', '.join(_SHAPES)}"
        names.add(cell.name)
    for piece in picture.pieces:
        if piece.cell not in names:
            yield f"puts a piece on {piece.cell!r}, which is not one of its cells"
        if not isinstance(piece.glyph, str) or not isinstance(piece.side, int | None):
            yield f"has {piece}; a glyph is text, and a side is a number or None"
    for row in picture.cards:
        if row.seat not in (None, *range(len(sides))):
            yield f"puts cards in front of seat {row.seat!r}, which does not exist"


def _flaws_of_note(note: MoveNote, cells: set[str]) -> Iterator[str]:
    if not isinstance(note, MoveNote):
        yield f"gave {excerpt(repr(note))}, which is not a MoveNote"
    for name in (*note.marks, *note.clicks):
        if cells and name not in cells:
            yield f"names {name!r}, which is not a cell of the picture"
    for mark in note.marks.values():
        if mark not in get_args(Mark):
            yield f"has the mark {mark!r}; the marks are {', '.join(get_args(Mark))}"


def check_something_is_hidden(walk: Walk, traces: Sequence[Trace]) -> None:
    """`walk` is at the start of a match."""
    playing = [seen for trace in traces for seen in trace.seen if "to_move()" in seen]
    views = [f"view({seat})" for seat in range(min(trace.seats for trace in traces))]
    for view in views if playing else ():
        if all(seen.get(view, "") == seen.get("position()") for seen in playing):
            message = f"the game is hidden, but {view} is always the whole position"
            advice = "Bots are sent their view: leave out of it what the seat may not know."
            walk.warn("views", message, advice, walk.line_of("view", "position"))
            return
    seen = walk.look()
    if len({seen.get(view) for view in views}) > 1:
        with walk.calling("pictures", "picture()"):
            whole, *shown = (walk.state.picture(seat) for seat in (None, *range(walk.seats)))
        if whole and all(picture == whole for picture in shown):
            message = "the seats' views differ, but picture(seat) is the whole picture for each"
            advice = "A person in a seat is shown it: leave out what the seat may not know."
            walk.warn("views", message, advice, walk.line_of("picture"))
