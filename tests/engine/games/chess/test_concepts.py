"""Concepts that no shipped variant uses, or combines, from YAML alone."""

import pytest

from referee.engine.files.errors import RefereeError
from referee.engine.games.chess.variant_file.betza import read_betza
from referee.engine.games.chess.variant_file.parlett import read_parlett
from tests.engine.games.chess.support import (
    occupants,
    placed,
    refusal,
    state,
    targets,
    winner,
    words,
)


def with_piece(text, more=""):
    return f"extends: chess\npieces:\n  X: {text}\n{more}"


def reach(text, others="", square="d4"):
    return targets(placed(with_piece(text), f"X{square} Kh1 ka8 {others}"), square)


def test_wrap_relay_and_range_capture_together():
    rules = """
        extends: knightrelay
        board: {wrap: files}
        every-piece: {capture: range}
    """
    # The knight on h2 guards b3 across the seam, so that pawn shoots as a knight, back across it.
    played = placed(rules, "Ke1 Nh2 Pb3 rh4 ke8", moves="b3h4")
    assert occupants(played) == {"e1": "king", "h2": "knight", "b3": "pawn", "e8": "king"}
    assert refusal(placed(rules, "Ke1 Ng2 Pb3 rh4 ke8"), "b3h4").reason == "not-relayed"
    assert "a7a6" not in placed(rules, "Ke1 Nh2 Pb3 kh4 pa7", "b").moves()


def test_hexagons_paralysis_and_a_shared_piece_together():
    rules = """
        extends: glinski
        every-piece: {paralysis: true}
        pieces: {K: {paralysis: false}, "*": {name: duck}}
        turn: {then-move: "*"}
    """
    played = placed(rules, "Kb1 Rf2 rf9 kk1")
    assert targets(played, "f2") == set()
    played.play("b1b2,b2f5")
    assert any(move.startswith("f9f6,") for move in played.moves())


def test_checkmate_puts_one_of_four_sides_out():
    rules = "extends: fourplayer\nwin: [checkmate]"
    played = placed(rules, "sKh1 wKa4 nKg14 eKn8 sRh5 sRg6", "s", "g6g4")
    assert (played.is_out(1), played.to_move()) == (True, 2)


def test_a_custodial_threat_is_check():
    rules = with_piece("{betza: mR, custodial: true}")
    assert "a2a3" not in placed(rules, "Ke4 Pa2 pd4 xf8 ka8").moves()
    assert "a2a3" in placed(rules, "Ke4 Pa2 xf8 ka8").moves()
    # The line may run on through the king's own men, but not across a gap.
    assert "a2a3" not in placed(rules, "Ke4 Nd4 Nf4 Pa2 pc4 xg8 ka8").moves()
    assert "a2a3" in placed(rules, "Ke4 Nd4 Nf4 Pa2 pb4 xg8 ka8").moves()


def test_a_shared_piece_may_not_uncover_a_check():
    played = placed("extends: duck\nwin: [checkmate]", "Ke1 Pa2 *e4 re8 ka8")
    assert targets(played, "a2a3,a3") == words("e2 e3 e5 e6 e7")


def test_a_shared_piece_with_moves_of_its_own():
    played = placed('extends: duck\npieces: {"*": {betza: W}}', "Ke1 Pa2 *e4 pe5 ka8")
    assert targets(played, "a2a3,a3") == words("d4 f4 e3")


@pytest.mark.parametrize(
    ("piece", "expected"),
    [
        ("{betza: fgR}", "d7"),
        ("{moves: [{betza: fgR, collide: true}]}", "d6 d7"),
        ("{betza: fR}", "d5 d6"),
        ("{moves: [{betza: fR, collide: false}]}", "d5"),
        ("{betza: fpR}", "d7 d8"),
        ("{moves: [{betza: fR, over: friend}]}", ""),
        ("{moves: [{betza: fR, over: [enemy]}]}", "d7"),
    ],
)
def test_whether_the_colliding_square_is_a_target(piece, expected):
    assert reach(piece, "pd6") == words(expected)


def test_a_piece_may_face_another_way_than_its_owner():
    rules = with_piece("{betza: fW, facing: right}")
    assert targets(placed(rules, "Xd4 xd6 Kh1 ka8"), "d4") == {"e4"}
    assert targets(placed(rules, "Xd4 xd6 Kh1 ka8", "b"), "d6") == {"c6"}
    assert targets(placed(with_piece("{betza: fW, facing: north}"), "xd6 Kh1 ka8", "b"), "d6") == {
        "d7"
    }


@pytest.mark.parametrize(
    ("sides", "friends", "falls"),
    [(3, "Me6", False), (3, "Me6 Md5", True), (4, "Me6 Md5", False), (4, "Me6 Md5 Mf5", True)],
)
def test_custodial_capture_on_three_or_four_sides(sides, friends, falls):
    rules = f"extends: hasami\npieces: {{M: {{custodial: {{sides: {sides}}}}}}}"
    played = placed(rules, f"Me1 {friends} me5 ma9 mb9", moves="e1e4")
    assert ("e5" not in occupants(played)) == falls


def test_mutations_may_be_optional_and_have_several_causes():
    piece = """
    betza: fR
    mutate:
      - {when: {reach: ranks 6-8}, to: [N, B], optional: true}
      - {when: capture, to: P}"""
    assert reach(piece, "nd7") == words("d5 d6 d6n d6b d7n d7b d7p")


def test_any_line_can_be_passable_and_any_pattern_take_in_passing():
    rules = """
        extends: chess
        pieces:
          R: {moves: [{betza: R, passable: true}]}
          N: {moves: [{chain: [W, F], outward: true, in-passing: true}]}
    """
    played = placed(rules, "Ra1 Kh1 nc4 kh8", moves="a1a6")
    assert played.position().split()[3] == "a2a3a4a5a6"
    assert "a6" not in occupants(state(rules, played.position(), "c4a3"))


def test_any_subset_of_three_legs_in_order():
    piece = "{moves: [{chain: [fW, rW, fD], exhaustive: false}]}"
    assert reach(piece) == words("d5 e4 d6 e5 d7 e6 e7")


def test_rides_end_on_a_torus():
    rules = with_piece("{betza: NNpQ}", "board: {wrap: both}\nwin: [take-a-royal]")
    found = targets(placed(rules, "Xd4 Ka2 kb7"), "d4")
    assert "d4" not in found
    assert words("e6 f8 g2 h4 a6 b8 c2") <= found


def test_a_named_neutral_piece_blocks():
    rules = "extends: chess\npieces: {O: {name: Circle of Power, neutral: true}}"
    played = placed(rules, "Ra1 Oa3 Kb1 kh8")
    assert (targets(played, "a1"), occupants(played)["a3"]) == ({"a2"}, "circle-of-power")


def test_kinds_can_be_needed_together():
    rules = "extends: chess\nwin: [{extinction: [K, Q], together: true}]"
    assert winner(placed(rules, "Ke1 Re2 ke8 qa8", moves="e2e8")) is None
    assert winner(placed(rules, "Ke1 Re2 ke8", moves="e2e8")) == 0


def test_castling_that_looks_like_a_step_is_written_king_to_rook():
    played = placed("extends: chess\npieces: {K: {betza: KD}}", "Ke1 Rh1 ke8", "w K")
    assert occupants(played.after("e1h1"))["f1"] == "rook"
    assert occupants(played.after("e1g1"))["h1"] == "rook"


def test_too_many_capture_chains_are_the_games_failure_and_end_quickly(monkeypatch):
    monkeypatch.setattr("referee.engine.games.chess.movegen.moves.MAX_CHAINS", 1000)
    men = " ".join(f"m{file}{rank}" for file in "bdfhjl" for rank in range(2, 14, 2))
    rules = "extends: checkers\nboard: {files: 14, ranks: 14}\nstart: m13/" + "14/" * 12 + "M13"
    with pytest.raises(RefereeError, match="capture chains"):
        placed(rules, f"Kc1 {men}").moves()


@pytest.mark.parametrize(
    ("parlett", "betza"),
    [
        ("1*", "K"),
        ("n*", "Q"),
        ("n+", "R"),
        ("nX", "B"),
        ("1-4+", "R4"),
        ("~1/2", "N"),
        ("1/2", "nN"),
        ("n(~1/2)", "NN"),
        ("~2+, ~2X", "DA"),
        ("o1>, c1X>, oi2>", "fmWfcFifmnD"),
        ("1<>, n=, 1X<, 1<", "vWsRbFbW"),
    ],
)
def test_both_notations_compile_to_the_same_patterns(parlett, betza):
    assert read_parlett(parlett) == read_betza(betza)


@pytest.mark.parametrize(
    ("parlett", "others", "expected"),
    [
        ("1>=", "", "d5 c4 e4"),
        ("1<=", "", "d3 c4 e4"),
        ("2-3>", "", "d6 d7"),
        ("2-3>", "Pd5", ""),
        ("~2-3>", "Pd5", "d6 d7"),
        ("1>.1X>", "", "c6 e6"),
        ("1>.1X>", "pd5", ""),
        ("^2X>", "pe5 pg7 Pc5", "f6"),
        ("cn(^2X>)", "pe5 pg7", "f6,f6h8"),
        ("^n>", "pd7", "d8"),
    ],
)
def test_parlett(parlett, others, expected):
    assert reach(f'{{parlett: "{parlett}"}}', others) == words(expected)


def test_a_step_written_as_numbers():
    assert reach("{moves: [{step: [1, 4], directions: f}]}") == words("c8 e8")
    assert reach("{moves: [{step: [0, 2], directions: r, steps: any, only: move}]}") == words(
        "f4 h4"
    )
