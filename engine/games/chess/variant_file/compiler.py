"""Compiles a variant file, and refuses whatever in it cannot be played."""

import re
from collections.abc import Mapping, Sequence

from referee.engine.files.errors import InputError
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.fen import check_position, read_cells, read_fen, read_rows, settled
from referee.engine.games.chess.model.bits import mask_of
from referee.engine.games.chess.model.geometry import SHAPES, Board
from referee.engine.games.chess.model.men import Man, PieceType
from referee.engine.games.chess.model.position import Position
from referee.engine.games.chess.model.variant import Castling, Lettering, Side, TurnRules, Variant
from referee.engine.games.chess.movegen.turns import loss_of
from referee.engine.games.chess.variant_file.endings import EndingReader
from referee.engine.games.chess.variant_file.moves import read_letter
from referee.engine.games.chess.variant_file.pieces import PieceReader, is_neutral, piece_nodes
from referee.engine.games.chess.variant_file.regions import RegionReader, read_squares

MAX_SIDE = 26
MAX_SEATS = 6
MAX_MOVES_A_TURN = 8
KEYS = (
    *("version", "extends", "name", "summary", "uci-variant", "pgn-variant", "options", "clock"),
    *("board", "sides", "start", "shuffle", "pieces", "every-piece", "army", "castling", "turn"),
    *("win", "checks", "stalemate", "draws", "dead-material", "hop-range"),
)
_WRAPS = ("none", "files", "ranks", "both")


def read_variant(root: YamlNode) -> Position:
    """The start position, whose `variant` is the compiled file."""
    board = _board(root.only(*KEYS).get("board"))
    sides = _sides(root.get("sides"), board)
    nodes, start = piece_nodes(root), root.get("start")
    neutral = {letter: is_neutral(node) for letter, node in nodes.items()}
    # A long FEN may be broken over lines after any `/`.
    fen = re.sub(r"/\s+", "/", start.text())
    rows = fen.partition(" ")[0]
    with start.locating():
        if "*" not in nodes:
            symbols = read_rows(board, len(sides), rows)
            board.punch(mask_of(square for square in symbols if symbols[square] == "*"))
        lettering = Lettering(board, sides, neutral)
        cells = read_cells(lettering, rows)
    regions = RegionReader(lettering, cells)
    from_screen = root.get("hop-range").word(("piece", "screen"), "piece") == "screen"
    kinds = PieceReader(nodes, regions, from_screen).kinds()
    men = [Man(kinds[letter], side, board, lettering.codes) for letter, side in lettering.codes]
    for man in men:
        man.meet(men)
    turn = _turn(root.get("turn"), lettering, kinds)
    for man in men:
        if man.kind.neutral and man.movements and man.code != turn.shared:
            raise nodes[man.kind.letter].error("nobody moves this piece; name it in turn.then-move")
    castling = _castling(root.get("castling"), lettering)
    endings = EndingReader(kinds, regions).read(root)
    variant = Variant(lettering, kinds, men, castling, turn, endings)
    with start.locating():
        return _start(variant, fen)


def _start(variant: Variant, fen: str) -> Position:
    position = read_fen(variant, fen, every_right=True)
    variant.start_cells, variant.start_castling = bytes(position.cells), position.castling
    check_position(position)
    for side in position.playing():
        if loss := loss_of(position, side):
            raise InputError(f"a needed piece is lacking: {loss} before the first move")
    if verdict := settled(position).verdict:
        raise InputError(f"the game is over before the first move: {verdict.reason}")
    return position


def _board(node: YamlNode) -> Board:
    shape = node.only("shape", "files", "ranks", "wrap", "size", "holes").get("shape")
    match shape.word(SHAPES, "square"):
        case "hex":
            across = 2 * node.only("shape", "size", "holes").get("size").whole(2, 13, 6) - 1
            board = Board("hex", across, across)
        case "star":
            size = node.only("shape", "size", "holes").get("size").whole(1, 4, 4)
            board = Board("star", 6 * size + 1, 4 * size + 1)
        case _:
            node.only("shape", "files", "ranks", "wrap", "holes")
            files, ranks = (node.get(key).whole(1, MAX_SIDE, 8) for key in ("files", "ranks"))
            board = Board("square", files, ranks, node.get("wrap").word(_WRAPS, "none"))
    board.punch(read_squares(board, node.get("holes")))
    return board


def _sides(node: YamlNode, board: Board) -> Sequence[Side]:
    if not node.given:
        return Side("White", "w", 0), Side("Black", "b", 180)
    items = node.items()
    if not 2 <= len(items) <= MAX_SEATS:
        raise node.error(f"give from 2 to {MAX_SEATS} sides, not {len(items)}")
    sides: list[Side] = []
    for item in items:
        named = item.only("name", "facing").get("name")
        if not re.fullmatch(r"[A-Za-z][\w -]{0,39}", name := named.text()):
            raise named.error("a side's name starts with a letter, and is at most 40 long")
        letter = "wb"[len(sides)] if len(items) == 2 else name[0].lower()
        if any(side.letter == letter or side.name.lower() == name.lower() for side in sides):
            raise named.error("each side's name must start with a different letter")
        facing = board.compass[item.get("facing").word(board.compass)]
        sides.append(Side(name[0].upper() + name[1:], letter, facing))
    return sides


def _turn(node: YamlNode, lettering: Lettering, kinds: Mapping[str, PieceType]) -> TurnRules:
    node.only("moves", "opening", "then-move", "seats-per-side", "must-capture")
    moves = node.get("moves").whole(1, MAX_MOVES_A_TURN, 1)
    sides, shared = len(lettering.sides), 0
    if node.get("then-move").given:
        letter = read_letter(node.get("then-move"), kinds)
        if not kinds[letter].neutral:
            raise node.get("then-move").error("the piece that both sides move must be neutral")
        shared = lettering.codes[letter, sides]
    return TurnRules(
        moves=moves,
        opening=node.get("opening").whole(1, MAX_MOVES_A_TURN, moves),
        shared=shared,
        seats_per_side=node.get("seats-per-side").whole(1, MAX_SEATS // sides, 1),
        must_capture=node.get("must-capture").flag(),
    )


def _castling(node: YamlNode, lettering: Lettering) -> Castling | None:
    if not isinstance(node.value, dict):
        if node.flag():
            raise node.error("name the two pieces that castle, as in {king: K, rook: R}")
        return None
    board = lettering.board
    facings = sorted(side.facing for side in lettering.sides)
    if board.shape != "square" or board.files < 4 or facings != [0, 180]:
        needs = "a square board of 4 files or more, and two sides facing north and south"
        raise node.error(f"castling needs {needs}; say 'castling: false'")
    node.only("king", "rook", "files", "free")
    king, rook = (read_letter(node.get(key), lettering.owned) for key in ("king", "rook"))
    if king == rook:
        raise node.error("the king and the rook must be different pieces")
    letters = list(board.letters)
    files = [letters.index(item.word(letters)) for item in node.get("files").items()]
    files = files or [2, board.files - 2]
    if len(files) != 2 or files[0] > board.files - 2 or files[1] < 1:
        raise node.get("files").error("give two files for the king, with room for the rook inside")
    return Castling(king, rook, (files[0], files[1]), node.get("free").flag())
