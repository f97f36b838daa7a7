"""A position as a picture, and a move as words and marked cells."""

from functools import lru_cache
from itertools import pairwise
from typing import Literal

from referee.engine.game import Outcome
from referee.engine.games.chess.explain.legend import legend_words
from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.model.men import Man, with_article
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.variant import Variant
from referee.engine.games.chess.movegen.attacks import gives_check, in_check
from referee.engine.games.chess.notation import san
from referee.engine.picture import Cell, GuidedNote, LegendEntry, Mark, MoveNote, Picture, Piece

_CellShape = Literal["square", "hex", "hex-pointy"]
_SHAPES: dict[str, _CellShape] = {"square": "square", "hex": "hex", "star": "hex-pointy"}
_OUTLINED = str.maketrans("♚♛♜♝♞♟⛂⛃●■▲◆★", "♔♕♖♗♘♙⛀⛁○□△◇☆")


def picture(position: Position, outcome: Outcome | None) -> Picture:
    variant = position.variant
    pieces = [_piece(variant, position.cells[at], at) for at in squares_of(position.occupied)]
    if outcome:
        caption = outcome.reason[0].upper() + outcome.reason[1:]
    else:
        caption = f"{variant.sides[position.side].name} to move"
        caption += f", {position.left} moves left" if position.left > 1 else ""
        caption += ", in check" if in_check(position, position.side) else ""
    cells, legend = _scenery(variant)
    return Picture(cells, pieces, (), caption, [side.name for side in variant.sides], legend)


def explain(position: Position, move: Move) -> MoveNote:
    variant, names = position.variant, position.variant.board.names
    marks: dict[str, Mark] = {names[at]: "path" for at in (*move.stops, *(move.rook or ()))}
    marks |= {names[move.landing]: "to", names[move.origin]: "from"}
    marks |= {names[at]: "hit" for at in squares_of(move.victims)}
    clicks = [names[at] for at in (move.origin, *move.stops, move.target)]
    arrows = list(pairwise(clicks))
    if move.rook:  # The clicks may go from the king to the rook.
        castled = (move.origin, move.landing), move.rook
        arrows = [(names[start], names[end]) for start, end in castled if start != end]
    prompts = ["Pick a piece", *["Pick where it goes"] * (len(clicks) - 1)]
    words = _deed(position, move)
    if move.becomes:
        words += f" and becomes {with_article(variant.men[move.becomes].kind.name)}"
    if move.shared is not None:
        shared = variant.men[variant.turn.shared].kind.name
        words += f"; the {shared} goes to {names[move.shared]}"
        marks.setdefault(names[move.shared], "to")
        prompts.append(f"Now pick a square for the {shared}")
        clicks.append(names[move.shared])
    if gives_check(position.moved(move), position.side):
        words += ", check"
    note = GuidedNote(words, marks, clicks)
    note.arrows, note.prompts = arrows, prompts
    if any(variant.royals) or "P" in variant.kinds:  # Nobody writes draughts or halma so.
        note.notation = san(position, move)
    return note


def _deed(position: Position, move: Move) -> str:
    names, piece = position.variant.board.names, position.man(move.origin).kind.name
    if move.rook:
        return f"{piece} castles with {position.piece_on(move.rook[0])}"
    victims = " and ".join(map(position.piece_on, squares_of(move.victims)))
    if move.victims == 1 << move.target:
        stays = " without moving" if move.landing == move.origin else ""
        return f"{piece} on {names[move.origin]} takes {victims}{stays}"
    route = " to ".join(names[at] for at in (move.origin, *move.stops, move.target))
    passing = " in passing" if position.passing >> move.target & 1 else ""
    return f"{piece} from {route}" + (f", taking {victims}{passing}" if victims else "")


@lru_cache(maxsize=4096)
def _piece(variant: Variant, code: int, square: int) -> Piece:
    man = variant.men[code]
    side = None if man.kind.neutral else man.side
    return Piece(variant.board.names[square], _glyph(man, variant), man.kind.name, side)


def _glyph(man: Man, variant: Variant) -> str:
    """With two sides the glyph alone tells them apart, as in a FEN or a printed diagram."""
    glyph = man.kind.glyph
    if len(variant.sides) > 2 or man.kind.neutral:
        return glyph
    return glyph.lower() if man.side else glyph.translate(_OUTLINED)


@lru_cache(maxsize=32)
def _scenery(variant: Variant) -> tuple[tuple[Cell, ...], tuple[LegendEntry, ...]]:
    board = variant.board
    centres = {square: board.seen(board.points[square]) for square in squares_of(board.open)}
    left, top = min(x for x, _ in centres.values()), max(y for _, y in centres.values())
    shape = _SHAPES[board.shape]
    cells = tuple(
        Cell(board.names[at], round(x - left, 4), round(top - y, 4), shape, board.shade(at))
        for at, (x, y) in centres.items()
    )
    kinds = variant.kinds.values()
    legend = (LegendEntry(kind.glyph, kind.name, legend_words(kind, variant)) for kind in kinds)
    return cells, tuple(legend)
