"""Positions as FEN, extended for more sides, for hexagons and for turns of several moves."""

import re
from functools import lru_cache

from referee.engine.files.errors import InputError, excerpt
from referee.engine.games.chess.model.bits import mask_of, squares_of
from referee.engine.games.chess.model.geometry import Board
from referee.engine.games.chess.model.men import EMPTY, HOLE, NO_CELL, ROW_END, Man
from referee.engine.games.chess.model.position import Position
from referee.engine.games.chess.model.variant import Lettering, Variant
from referee.engine.games.chess.movegen.attacks import checked
from referee.engine.games.chess.movegen.turns import offer_in_passing, settle

MAX_LENGTH = 4096
_TWO_SIDED = re.compile(r"[0-9]+|.", re.DOTALL)
_MANY_SIDED = re.compile(r"[0-9]+|[a-z][A-Z]|.", re.DOTALL)
_SQUARE = re.compile(r"[a-z][0-9]{1,2}")


def write_fen(position: Position) -> str:
    variant = position.variant
    rows = position.cells.decode("latin-1").translate(variant.lettering.symbols)
    for run, number in variant.lettering.runs:
        rows = rows.replace(run, number)
    castling = _castling_text(position) if position.castling else "-"
    passing = _passing_text(position) if position.passing else "-"
    side = variant.sides[position.side].letter
    tail = f" left={position.left}" if variant.turn.moves > 1 or variant.turn.opening > 1 else ""
    if position.out:
        tail += " out=" + "".join(variant.sides[side].letter for side in position.out)
    return f"{rows} {side} {castling} {passing} {position.quiet} {position.number}{tail}"


def read_fen(variant: Variant, text: str, every_right: bool = False) -> Position:
    """Fields may be left off the end. With `every_right`, no castling field means all there is."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"it is longer than {MAX_LENGTH} characters")
    words = text.replace("–", "-").split()  # Word processors turn a lone hyphen into a dash.
    fields = [word for word in words if "=" not in word]
    if not 1 <= len(fields) <= 6:
        raise InputError(f"a FEN has up to 6 fields with spaces between, not {len(fields)}")
    letters = [side.letter for side in variant.sides]
    fields += ["", letters[0], "", "-", "0", "1"][len(fields) :]
    position = Position(variant, read_cells(variant.lettering, fields[0]))
    if fields[1].lower() not in letters:
        raise InputError(f"the side to move is '{excerpt(fields[1])}', not {' or '.join(letters)}")
    position.side = letters.index(fields[1].lower())
    if fields[2] or (every_right and variant.castling):
        position.castling = _read_castling(position, fields[2])
    position.quiet = _count("the count of quiet plies", fields[4])
    position.number = max(1, _count("the move number", fields[5]))
    _read_extras(position, [word for word in words if "=" in word])
    if fields[3] != "-":
        _read_passing(position, fields[3])
    return position


def settled(position: Position) -> Position:
    """A position just read, with the endings and skips that follow from it."""
    if position.variant.needs_settling:
        settle(position, position.side - 1)
    return position


def read_rows(board: Board, sides: int, text: str) -> dict[int, str]:
    """The symbol on each square that is not empty."""
    rows = text.split("/")
    if len(rows) != board.ranks:
        raise InputError(f"the board has {board.ranks} ranks with '/' between, not {len(rows)}")
    found = {}
    for rank, (row, squares) in enumerate(zip(rows, board.rows, strict=True)):
        at = 0
        for token in (_TWO_SIDED if sides == 2 else _MANY_SIDED).findall(row):
            if "0" <= token[0] <= "9":
                at += int(token[:6])
                continue
            if at < len(squares):
                found[squares[at]] = token
            at += 1
        if at != len(squares):
            where = f"rank {board.ranks - rank} ('{excerpt(row, 40)}')"
            raise InputError(f"{where} has {at} squares, but on the board it has {len(squares)}")
    return found


def read_cells(lettering: Lettering, text: str) -> bytes:
    board = lettering.board
    symbols = read_rows(board, len(lettering.sides), text)
    cells = bytearray([NO_CELL] * board.size)
    cells[board.files :: board.files + 1] = [ROW_END] * (board.ranks - 1)
    for square in board.points:
        symbol, name = symbols.get(square), board.names[square]
        if board.holes >> square & 1:
            if symbol not in ("*", None):
                raise InputError(f"{name} is a hole, so '{excerpt(symbol or '')}' cannot be on it")
            cells[square] = HOLE
        elif symbol is None:
            cells[square] = EMPTY
        elif symbol in lettering.by_symbol:
            cells[square] = lettering.by_symbol[symbol]
        else:
            known = " ".join(lettering.by_symbol)
            raise InputError(f"unknown piece '{excerpt(symbol)}' on {name}; the pieces are {known}")
    return bytes(cells)


def _count(what: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,12}", text):
        raise InputError(f"{what} must be a whole number, not '{excerpt(text)}'")
    return int(text)


def _read_extras(position: Position, words: list[str]) -> None:
    turn, letters = position.variant.turn, [side.letter for side in position.variant.sides]
    position.left = turn.opening if (position.number, position.side) == (1, 0) else turn.moves
    for word in words:
        key, _, value = word.partition("=")
        if key == "left":
            position.left = _count("left", value)
            if not 1 <= position.left <= (most := max(turn.moves, turn.opening)):
                raise InputError(f"left={position.left}, but a turn has from 1 to {most} moves")
        elif key == "out" and len(letters) > 2:
            if not set(value) < set(letters) or len(set(value)) < len(value):
                raise InputError(f"out= takes some of {' '.join(letters)}, each once")
            position.out = tuple(map(letters.index, value))
        else:
            raise InputError(f"unknown field '{excerpt(word)}'")


def _castling_text(position: Position) -> str:
    """KQkq for the outermost rooks, and otherwise file letters."""
    variant, text = position.variant, ""
    width = variant.board.files + 1
    for side in (0, 1):
        own = position.castling & position.armies[side]
        king = own & position.pieces[variant.kings[side]]
        if not king:
            continue
        row = (king.bit_length() - 1) // width * width
        rank = position.pieces[variant.rooks[side]] & (1 << row + width) - (1 << row)
        letters = _rights_text(variant.board, king, own ^ king, rank)
        text += letters if side else letters.upper()
    return text


@lru_cache(maxsize=1024)
def _rights_text(board: Board, king: int, rights: int, rooks: int) -> str:
    """`rooks` are all that share the king's rank."""
    letters = ""
    for square in sorted(squares_of(rights), reverse=True):
        bit = 1 << square
        if bit > king and rooks < bit << 1:
            letters += "k"
        elif bit < king and not rooks & bit - 1:
            letters += "q"
        else:
            letters += board.names[square][0]
    return letters


def _read_castling(position: Position, text: str) -> int:
    variant, board, rights = position.variant, position.variant.board, 0
    if text == "-":
        return 0
    if not variant.castling:
        raise InputError(f"this variant has no castling, so write '-' for '{excerpt(text)}'")
    for letter in text or "KQkq":
        side, file = int(letter.islower()), letter.lower()
        if file not in "kq" + board.letters:
            raise InputError(f"'{excerpt(letter)}' is no castling right; use KQkq, files or '-'")
        if pair := _castling_pair(position, side, file):
            rights |= pair
        elif text:
            needed = f"{variant.sides[side].name}'s king and that rook on their starting squares"
            raise InputError(f"the castling right '{letter}' needs {needed}")
    return rights


def _castling_pair(position: Position, side: int, file: str) -> int:
    variant, board = position.variant, position.variant.board
    assert variant.castling
    homes = board.open
    if variant.start_castling and not variant.castling.free:
        homes = variant.start_castling
    kings = position.pieces[variant.kings[side]] & homes
    if not kings:
        return 0
    behind = -1 if variant.sides[side].facing else 1
    king = min(
        squares_of(kings),
        key=lambda at: (behind * board.place(at)[1], abs(board.place(at)[0] - board.files // 2)),
    )
    row, start = board.rows[king // (board.files + 1)], variant.start_cells
    if start and all(start[at] != position.cells[king] for at in row):
        return 0
    unmoved = position.pieces[variant.rooks[side]] & homes
    rooks = [at for at in row if unmoved >> at & 1]
    if file == "k":
        rooks = [at for at in rooks[-1:] if at > king]
    elif file == "q":
        rooks = [at for at in rooks[:1] if at < king]
    else:
        rooks = [at for at in rooks if board.names[at][0] == file]
    return mask_of((king, *rooks)) if rooks else 0


def _implied_passer(position: Position, crossed: int) -> int | None:
    """Where a FEN's single in-passing square says that the last mover's pawn stands."""
    variant = position.variant
    if len(variant.sides) != 2 or crossed & crossed - 1:
        return None
    forward = variant.board.forward(variant.sides[1 - position.side].facing)
    return variant.board.step(crossed.bit_length() - 1, forward)


def _passing_text(position: Position) -> str:
    board = position.variant.board
    implied = _implied_passer(position, position.passing) == position.passer
    passer = "" if implied else board.names[position.passer]
    return "".join(board.spell(position.passing)) + passer


def _read_passing(position: Position, text: str) -> None:
    board = position.variant.board
    names = _SQUARE.findall(text.lower())
    if "".join(names) != text.lower() or not all(name in board.squares for name in names):
        raise InputError(f"the in-passing field must be '-' or squares, not '{excerpt(text)}'")
    named = mask_of(board.squares[name] for name in names)
    enemies = position.occupied ^ position.armies[position.side] ^ position.armies[-1]
    landing = named & enemies
    passer = landing.bit_length() - 1 if landing else _implied_passer(position, named)
    crossed = named & ~landing
    if passer is None or not crossed or landing & landing - 1 or not enemies >> passer & 1:
        raise InputError(f"no piece can have just crossed '{excerpt(text)}'")
    if position.man(passer).passable:
        offer_in_passing(position, crossed, passer)


def check_position(position: Position) -> None:
    """Refuses a position that is well written but that no game of the variant could be in."""
    variant = position.variant
    shared = variant.turn.shared
    if shared and position.pieces[shared].bit_count() > 1:
        raise InputError(f"there can be only one {variant.men[shared].kind.name}")
    for side in position.out:
        if position.armies[side]:
            raise InputError(f"{variant.sides[side].name} is out, but has pieces on the board")
    men = variant.men.values()
    products = {code for man in men for _, codes in man.mutations for code in codes}
    for man in men:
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
                    where = position.piece_on(square)
                    raise InputError(f"{where} would have become another piece on arriving there")
