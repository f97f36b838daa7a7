"""Agreement with python-chess, Fairy-Stockfish and published node counts."""

import json
from random import Random

import chess
import chess.variant
import pyffish
import pytest

from referee.engine.games.chess.movegen import turns
from referee.engine.registry import find_game
from tests.engine.games.chess.support import game, placed, state, winner
from tests.support import reference

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
BOARDS = {
    "chess": chess.Board,
    "chess960": lambda fen: chess.Board(fen, chess960=True),
    "doubles": chess.Board,
    "kingofthehill": chess.variant.KingOfTheHillBoard,
    "racingkings": chess.variant.RacingKingsBoard,
}
FAIRIES = [
    *("berolina", "capablanca", "chess", "chess960", "duck", "extinction", "gardner"),
    *("grasshopper", "kinglet", "kingofthehill", "nightrider", "racingkings", "threekings"),
    "troitzky",
]


@pytest.fixture
def transpositions_counted_once(monkeypatch):
    """`perft` recurses through its own name, so a position that is reached again is looked up."""
    perft, counts = turns.perft, {}

    def remembered(position, depth):
        key = id(position.variant), position.identity(), bool(position.verdict), depth
        if key not in counts:
            counts[key] = perft(position, depth)
        return counts[key]

    monkeypatch.setattr(turns, "perft", remembered)


def test_every_reference_count(transpositions_counted_once):
    entries = json.loads(reference("chess/perft.json").read_text())
    counts = [find_game(e["game"]).start(2, 0, e["position"]).perft(e["depth"]) for e in entries]
    assert counts == [entry["nodes"] for entry in entries]


@pytest.mark.parametrize(
    ("variant", "position", "counts"),
    [
        ("chess", None, [1, 20, 400, 8902]),
        ("chess", KIWIPETE, [1, 48, 2039]),
        ("capablanca", None, [1, 28, 784]),
        ("checkers", None, [1, 7, 49, 302, 1469]),
        ("glinski", None, [1, 51, 2586]),
        ("sternhalma", None, [1, 14, 196]),
    ],
)
def test_published_counts(variant, position, counts):
    assert [state(variant, position).perft(depth) for depth in range(len(counts))] == counts


def test_back_ranks_are_numbered_as_python_chess_numbers_them():
    for number in [*range(0, 960, 37), 518, 959]:
        expected = chess.Board.from_chess960_pos(number).fen()
        assert state("chess960", start=number).position() == expected


def python_chess_result(board, variant):
    if not any(board.legal_moves) or board.is_variant_end():
        return {"1-0": 0, "0-1": 1, "1/2-1/2": "draw"}[board.result()]
    dead = variant in ("chess", "chess960", "doubles") and board.is_insufficient_material()
    return "draw" if dead or board.halfmove_clock >= 100 or board.is_repetition(3) else None


def follow_python_chess(variant, seed):
    chance, rules = Random(seed), game(variant)
    ours = rules.start(rules.seats[0], seed)
    theirs = BOARDS[variant](ours.position())
    while True:
        assert ours.position() == theirs.fen()
        moves = ours.moves()
        assert sorted(moves) == sorted(move.uci() for move in theirs.legal_moves)
        assert winner(ours) == python_chess_result(theirs, variant)
        if ours.outcome():
            return
        move = chance.choice(moves)
        our_san, their_san = ours.san(move), theirs.san_and_push(theirs.parse_uci(move))
        assert our_san.rstrip("+#") == their_san.rstrip("+#")
        if variant == "chess":
            assert our_san == their_san
        ours.play(move)


@pytest.mark.parametrize("variant", BOARDS)
def test_random_games_agree_with_python_chess(variant):
    for seed in range(2):
        follow_python_chess(variant, seed)


def follow_fairy_stockfish(variant, seed, plies):
    chance, rules = Random(seed), game(variant, **{"max-plies": plies})
    name, free, ours = rules.uci_variant, rules.chess960, rules.start(2, seed)
    fen = ours.position()  # From here on it keeps its own position.
    while True:
        assert fen.split()[:2] == ours.position().split()[:2]
        theirs = pyffish.legal_moves(name, fen, [], free)  # None once a variant's rule ends it.
        assert sorted(ours.moves()) == sorted(theirs), fen
        if not theirs:
            ended, value = pyffish.is_immediate_game_end(name, fen, [], free)
            value = value if ended else pyffish.game_result(name, fen, [], free)
            mover = ours.to_move()
            assert winner(ours) == ("draw" if not value else mover if value > 0 else 1 - mover)
        if ours.outcome():
            return
        # Captures are preferred, so that short games reach their endings.
        move = max(chance.choices(theirs, k=3), key=lambda move: "x" in ours.san(move))
        ours.play(move)
        fen = pyffish.get_fen(name, fen, [move], free)


@pytest.mark.parametrize("variant", FAIRIES)
def test_random_games_agree_with_fairy_stockfish(variant):
    # python-chess follows its variants to the end, and far more quickly.
    follow_fairy_stockfish(variant, 1, 30 if variant in BOARDS else 100)


BETZA = """
    W F D N A H C L Z J G K R B Q NN WW R4 W3 B2 Q2 fN fsN fhN rfN frN lbN blN vN sN rhN hrN hlN
    ffN rrN rvN bsN fsW vW flW rlW fF frF rfF sF fK fsK fhK bhK fsQ fhC mRcB mfsRcN fB2mW nN nD nA
    nZ pR pB gQ gR mRcpR fgQ Q3N NR3 WfF FfW pR1 pR2 pR3 pB3 gQ2 gR4 mRcpR2 pQ4
""".split()  # noqa: SIM905


def test_betza_is_read_as_fairy_stockfish_reads_it():
    sections = (
        f"[betza{n}:chess]\nking = -\ncommoner = k\ncustomPiece1 = x:{text}\n"
        for n, text in enumerate(BETZA)
    )
    pyffish.load_variant_config("".join(sections))
    for number, text in enumerate(BETZA):
        rules = f"extends: chess\nwin: [take-a-royal]\npieces: {{X: {{betza: {text}}}}}"
        for pieces, side in (("Xd4 pd5 Pf4 pb2 pf6 pb5 Pc4", "w"), ("xe5 Pe3 pf5 Pc3 Pg6", "b")):
            ours = placed(rules, f"Kh1 ka8 {pieces}", side)
            theirs = pyffish.legal_moves(f"betza{number}", ours.position(), [])
            origin = pieces[1:3]
            assert {move for move in ours.moves() if move.startswith(origin)} == {
                move for move in theirs if move.startswith(origin)
            }, text
