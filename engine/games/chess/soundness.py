"""Refuses a position that is well written but that no game of the variant could be in."""

from referee.engine.files.errors import InputError
from referee.engine.games.chess.attacks import checked
from referee.engine.games.chess.bits import squares_of
from referee.engine.games.chess.men import Man
from referee.engine.games.chess.position import Position


def check_position(position: Position) -> None:
    variant = position.variant
    shared = variant.turn.shared
    if shared and position.pieces[shared].bit_count() > 1:
        raise InputError(f"there can be only one {variant.men[shared].kind.name}")
    for side in position.out:
        if position.armies[side]:
            raise InputError(f"{variant.sides[side].name} is out, but has pieces on the board")
    products = {
        code for man in variant.men.values() for _, codes in man.mutations for code in codes
    }
    for man in variant.men.values():
        if man.mutations and man.code not in products:
            _check_mutated(position, man)
    if variant.endings.check and len(variant.sides) == 2:
        for side in (0, 1):
            _check_royals(position, side, products)
        if (square := checked(position, 1 - position.side)) is not None:
            name, kind = variant.sides[1 - position.side].name, position.man(square).kind
            raise InputError(f"{name}'s {kind.name} is in check, but it is not {name}'s move")


def _check_royals(position: Position, side: int, products: set[int]) -> None:
    variant = position.variant
    codes, name = variant.royals[side], variant.sides[side].name
    royal = " or ".join(variant.men[code].kind.name for code in codes)
    count = position.where(codes).bit_count()
    mortal = any(set(need.codes) & set(codes) for need in variant.endings.needs[side])
    if not count and not mortal:
        raise InputError(f"{name} has no {royal}, and this variant needs one")
    at_start = sum(variant.start_cells.count(code) for code in codes)
    if count > at_start and products.isdisjoint(codes):
        raise InputError(f"{name} has {count} of the {royal}, but starts with {at_start}")


def _check_mutated(position: Position, man: Man) -> None:
    variant = position.variant
    for mutation, _ in man.mutations:
        if mutation.region and not mutation.optional:
            for square in squares_of(position.pieces[man.code] & mutation.region.masks[man.side]):
                if variant.start_cells[square] != man.code:
                    where = f"the {man.kind.name} on {variant.board.names[square]}"
                    raise InputError(f"{where} would have become another piece on arriving there")
