"""An illegal move's verdict says why."""

import pytest

from referee.engine.games.chess.explain.reasons import REASONS
from tests.engine.games.chess.support import game, placed, refusal, state

KINGS = "Ke1 ke8"
ILLEGAL = [
    ("chess", KINGS, "w", "a2a3", "no-piece", "no piece on a2"),
    ("chess", KINGS, "w", "e8e7", "not-own-piece", "not White's"),
    ("chess", f"{KINGS} Nb1", "w", "b1b3", "no-such-move", "leaps 2 squares straight and 1 aside"),
    ("chess", KINGS, "w", "e1e1", "no-such-move", "another square"),
    ("chess", KINGS, "w", "e1e2,e2e3", "no-such-move", "several parts"),
    ("chess", f"{KINGS} Pa3", "w", "a3a5", "wrong-region", "only from own rank 2"),
    ("chess", f"{KINGS} Ra1 pa4", "w", "a1a6", "path-blocked", "pawn on a4"),
    ("chess", f"{KINGS} Pa2 na3", "w", "a2a4", "path-blocked", "knight on a3"),
    ("menagerie", f"{KINGS} Nb1 Pb2", "w", "b1c3", "path-blocked", "blocked"),
    ("chess", f"{KINGS} Ra1 Pa4", "w", "a1a4", "square-taken", "White's own"),
    ("troitzky", "Ke1 ke10", "w", "e1d1", "square-taken", "d1 is a hole"),
    ("chess", f"{KINGS} Pa2", "w", "a2b3", "nothing-to-capture", "only to capture"),
    ("chess", f"{KINGS} Pa2 pa3", "w", "a2a3", "cannot-capture", "a3 is occupied"),
    ("menagerie", f"{KINGS} Ra1 pa4", "w", "a1a4", "cannot-capture", "cannot take a pawn"),
    ("grasshopper", f"{KINGS} Ga1", "w", "a1a3", "nothing-to-hop", "hop"),
    ("knightrelay", f"{KINGS} Ra1", "w", "a1b3", "not-relayed", "friendly knight"),
    ("madrasi", f"{KINGS} Ra1 ra7", "w", "a1b1", "paralysed", "by the rook on a7"),
    ("chess", f"{KINGS} Be2 re7", "w", "e2d3", "king-in-check", "from the rook on e7"),
    ("racingkings", "Kh1 Rc1 ka2", "w", "c1c2", "gives-check", "gives check"),
    ("checkers", "Mc3 md4", "w", "c3b4", "capture-compulsory", "c3e5"),
    ("checkers", "Mc3 md4 mf6", "w", "c3e5", "chain-unfinished", "c3e5,e5g7"),
    ("checkers", "Mc3 md4 mb8", "w", "c3e5,e5g7", "bad-chain", "no chain"),
    ("checkers", "Mc3 md4 mf6", "w", "c3g7", "no-such-move", "jump by jump, as in c3e5,e5g7"),
    ("checkers", "Mc3 Md4 mf6 mg7", "w", "c3g7", "no-such-move", "cannot go to g7"),
    ("sternhalma", "Mm9 mo9 ms9", "w", "m9q9,q9u9", "no-such-move", "start and end, m9u9"),
    ("sternhalma", "Mm9 mo9", "w", "m9o9", "cannot-capture", "never captures"),
    ("chess", f"{KINGS} Pe5 pd5", "w", "e5d6", "nothing-to-capture", "right after it crosses d6"),
    ("berolina", f"{KINGS} Pe5 pd5", "w", "e5e6", "nothing-to-capture", "the pawn on d5 can be"),
    ("menagerie", f"{KINGS} Pa2", "w", "a2b2", "wrong-region", "a square outside own ranks 1-4"),
    (
        "extends: chess\npieces: {N: {betza: fsW}}",
        f"{KINGS} Nb1",
        "w",
        "b1b3",
        "no-such-move",
        "forward or sideways",
    ),
    ("chess", f"{KINGS} Pa7", "w", "a7a8", "mutation-missing", "q (queen)"),
    ("chess", f"{KINGS} Pa7", "w", "a7a8k", "bad-mutation", "only q (queen), r (rook), b"),
    ("chess", f"{KINGS} Pa2", "w", "a2a3q", "bad-mutation", "does not become"),
    ("chess", f"{KINGS} Rh1", "w -", "e1g1", "no-castling-right", "no right"),
    ("chess", f"{KINGS} Rh1", "w K", "e1h1", "no-such-move", "written e1g1"),
    ("chess960", f"{KINGS} Rh1", "w K", "e1g1", "no-such-move", "written e1h1"),
    ("chess", f"{KINGS} Ra1 Nb1", "w Q", "e1c1", "castling-blocked", "knight on b1"),
    ("chess", f"{KINGS} Rh1 re7", "w K", "e1g1", "castling-attacked", "out of check"),
    ("chess", f"{KINGS} Rh1 rf7", "w K", "e1g1", "castling-attacked", "across f1"),
    ("chess", f"{KINGS} Rh1 rg7", "w K", "e1g1", "castling-attacked", "king on g1 in check"),
    ("duck", KINGS, "w", "e1e2", "shared-piece", "must end with ',e2'"),
    ("duck", KINGS, "w", "e1e2,e1a1", "shared-piece", "must end with ',e2'"),
    ("duck", f"{KINGS} *a4", "w", "e1e2,e2a4", "shared-piece", "move off a4"),
    ("duck", KINGS, "w", "e1e2,e2e8", "shared-piece", "empty square"),
    ("duck", f"{KINGS} *e2", "w", "e1e2,e2a4", "square-taken", "duck on e2"),
]


@pytest.mark.parametrize(("variant", "pieces", "rest", "move", "reason", "why"), ILLEGAL)
def test_the_verdict_names_the_cause(variant, pieces, rest, move, reason, why):
    foul = refusal(placed(variant, pieces, rest), move)
    assert (foul.kind, foul.rule, foul.reason) == ("CHEATING", "illegal-move", reason)
    assert why in foul.message
    assert reason in game(variant).illegal_reasons


def test_every_reason_has_an_example():
    assert {case[4] for case in ILLEGAL} == set(REASONS)


def test_a_variant_lists_only_the_reasons_that_it_can_have():
    assert "paralysed" not in game("chess").illegal_reasons
    assert "king-in-check" not in game("checkers").illegal_reasons


@pytest.mark.parametrize(
    "text",
    ["", "e4", "Nf3", "E2E4", "e2-e4", "e2e4 ", "e2e4\n", "e2e9", "0000", "e2e4,", "e2e4" * 9999],
)
def test_text_that_is_no_move_breaks_the_contract(text):
    foul = refusal(state("chess"), text)
    assert (foul.kind, foul.rule) == ("CONTRACT", "bad-move-text")
    assert len(foul.message) < 400
