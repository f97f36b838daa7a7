"""Castling, by the rule of Chess960, of which the usual one is a case."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from referee.engine.games.chess.model.bits import mask_of, squares_of
from referee.engine.games.chess.model.position import Move, Position
from referee.engine.games.chess.model.variant import Variant
from referee.engine.games.chess.movegen.attacks import attacker, is_safe, lane_attacker


class Castle(NamedTuple):
    move: Move
    clear: int  # The squares that must be empty.
    passed: tuple[int, ...]  # Where the king starts and what it crosses.


def castles(position: Position) -> Sequence[Castle]:
    """Those that the side to move still has the right to."""
    if not (own := position.castling & position.armies[position.side]):
        return ()
    code = position.variant.kings[position.side]
    return _castles(position.variant, code, own & position.pieces[code], own)


def legal_castles(position: Position) -> list[Move]:
    moves = []
    for castle in castles(position):
        if castle.clear & (position.occupied | position.variant.board.holes):
            continue
        if attacked_square(position, castle) is None and _lands_safely(position, castle.move):
            moves.append(castle.move)
    return moves


def attacked_square(position: Position, castle: Castle) -> int | None:
    """The first square at which the king would start or pass in check."""
    origin = castle.move.origin
    king = position.man(origin)
    if not (position.variant.endings.check and king.kind.royal):
        return None
    for square in castle.passed:
        if position.variant.tries_every_move:
            in_the_way = position.occupied & 1 << square & ~(1 << origin)  # Its own rook.
            trial = position.moved(Move(origin, square, square, in_the_way))
            if attacker(trial, square) is not None:
                return square
        elif lane_attacker(position, king, square, position.occupied ^ 1 << origin):
            return square
    return None


def _lands_safely(position: Position, move: Move) -> bool:
    variant, king = position.variant, position.man(move.origin)
    assert move.rook
    if not variant.endings.check:
        return True
    if variant.tries_every_move or position.where(variant.royals[king.side]) != 1 << move.origin:
        return is_safe(position.moved(move))
    occupied = position.occupied ^ (1 << move.origin | 1 << move.rook[0]) | 1 << move.rook[1]
    return not lane_attacker(position, king, move.landing, occupied)


@lru_cache(maxsize=512)
def _castles(variant: Variant, code: int, king: int, rights: int) -> tuple[Castle, ...]:
    square = king.bit_length() - 1
    return tuple(_castle(variant, code, square, rook) for rook in squares_of(rights ^ king))


def _castle(variant: Variant, code: int, king: int, rook: int) -> Castle:
    assert variant.castling
    board = variant.board
    landing = board.square(variant.castling.files[rook > king], board.place(king)[1])
    beside = landing - 1 if rook > king else landing + 1
    crossed = mask_of([*_between(king, landing), landing, *_between(rook, beside), beside])
    # King to rook is the text wherever the king's own move could be mistaken for another.
    plain = landing != king and not variant.men[code].sources[landing] >> king & 1
    target = landing if plain and not variant.castling.free else rook
    move = Move(king, target, landing, rook=(rook, beside))
    passed = tuple(_between(king, landing)) or (king,)
    return Castle(move, crossed & ~mask_of((king, rook)), passed)


def _between(start: int, end: int) -> range:
    return range(start, end, 1 if end > start else -1)
