"""Moves as text: UCI's, as Fairy-Stockfish extends it, and SAN."""

import re

from referee.engine.games.chess.model.bits import squares_of
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.variant import Variant
from referee.engine.games.chess.movegen.attacks import gives_check, in_check, is_safe
from referee.engine.games.chess.movegen.castling import legal_castles
from referee.engine.games.chess.movegen.legal import groups, has_move, main_moves, placements
from referee.engine.games.chess.movegen.moves import moves_of
from referee.engine.games.chess.movegen.turns import after

SQUARE = re.compile(r"[a-z][0-9]+")
MOVE_TEXT = re.compile(
    r"([a-z][0-9]{1,2})([a-z][0-9]{1,2})[a-z]?(?:,(?:[a-z][0-9]{1,2}){2}[a-z]?)*"
)
_SAN = re.compile(r"([A-Z])?([a-z])??([0-9]*)[x:-]?([a-z][0-9]+)(?:=?([A-Za-z]))?")


def move_text(variant: Variant, move: Move) -> str:
    names = variant.board.names
    text = names[move.origin]
    for stop in move.stops:
        text += f"{names[stop]},{names[stop]}"
    text += names[move.target]
    if move.becomes:
        text += variant.men[move.becomes].kind.letter.lower()
    return text if move.shared is None else f"{text},{names[move.landing]}{names[move.shared]}"


def legal_texts(position: Position) -> list[str]:
    variant, names = position.variant, position.variant.board.names
    texts: list[str] = []
    if variant.turn.shared:
        for move in main_moves(position):
            head = f"{move_text(variant, move)},{names[move.landing]}"
            texts += [head + names[at] for at in squares_of(placements(position.moved(move)))]
        return texts
    for origin, targets, others in groups(position):
        name = names[origin]
        while targets:
            target = targets.bit_length() - 1
            targets ^= 1 << target
            texts.append(name + names[target])
        if others:
            texts += [move_text(variant, move) for move in others]
    return texts


def san(position: Position, move: Move) -> str:
    variant, names = position.variant, position.variant.board.names
    if move.rook:
        text = _castle(move)
    else:
        takes = "x" if move.victims else ""
        landings = [takes + names[at] for at in (*move.stops, move.target)]
        text = _mover(position, move) + "".join(landings)
    if move.becomes:
        text += "=" + variant.men[move.becomes].kind.letter
    if move.shared is not None:
        text += "," + names[move.shared]
    result = after(position, move)
    mated = in_check(result, result.side) and not result.verdict and not has_move(result)
    return text + ("#" if mated else "+" if gives_check(result, position.side) else "")


def read_san(position: Position, text: str) -> str | None:
    """Also takes what books write loosely: a needless file or rank, `e2e4`, `0-0`, `e8Q`."""
    variant, names = position.variant, position.variant.board.names
    text, moves = text.rstrip("+#!?"), []
    if (castle := text.replace("0", "O")) in ("O-O", "O-O-O"):
        moves = [move for move in legal_castles(position) if _castle(move) == castle]
    elif (parts := _SAN.fullmatch(text)) and parts[4] in variant.board.squares:
        letter, file, rank, square, becomes = parts.groups("")
        target = variant.board.squares[square]
        moves = [
            move
            for at in squares_of(position.armies[position.side])
            if position.man(at).kind.letter == (letter or "P") or (file and rank and not letter)
            if file in ("", names[at][0]) and rank in ("", names[at][1:])
            for move in moves_of(position, at, 1 << target)
            if move.target == target and is_safe(position.moved(move))
            if becomes.upper() == (variant.men[move.becomes].kind.letter if move.becomes else "")
        ]
    return move_text(variant, moves[0]) if len(moves) == 1 else None


def _castle(move: Move) -> str:
    assert move.rook
    return "O-O" if move.rook[0] > move.origin else "O-O-O"


def _mover(position: Position, move: Move) -> str:
    """The piece's letter, and as much of its square as tells it from others of its kind."""
    names, kind = position.variant.board.names, position.man(move.origin).kind
    origin = names[move.origin]
    twins = position.pieces[position.cells[move.origin]] ^ 1 << move.origin
    near = (other for at in squares_of(twins) for other in moves_of(position, at, 1 << move.target))
    contested = any(other.target == move.target for other in near)  # Listing all moves is slow.
    rivals = [
        names[other.origin]
        for other in (main_moves(position) if contested else ())
        if other.target == move.target and other.origin != move.origin and not other.rook
        if position.man(other.origin).kind is kind and bool(other.victims) == bool(move.victims)
    ]
    bare = kind.pawn and kind.letter == "P"
    if any(name[0] == origin[0] for name in rivals):
        shares_rank = any(name[1:] == origin[1:] for name in rivals)
        hint = origin if shares_rank or bare else origin[1:]
    else:
        hint = origin[0] if rivals or (bare and move.victims) else ""
    return hint if bare else kind.letter + hint
