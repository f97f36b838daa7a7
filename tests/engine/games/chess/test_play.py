"""What must hold in every variant, checked over seeded games."""

from random import Random

import pytest

from referee.engine.census import Unit
from referee.engine.foul import Foul
from tests.engine.games.chess.support import VARIANTS, game, placed, state, winner


def check_position(rules, played, chance):
    """`play` judges a move without the list of legal moves, so the two are compared."""
    moves = played.moves()
    assert len(set(moves)) == len(moves) == played.perft(1)
    again = rules.start(rules.seats[0], 0, played.position())
    assert (again.position(), again.to_move()) == (played.position(), played.to_move())
    assert again.moves() == moves
    picture = played.picture()
    cells = [cell.name for cell in picture.cells]
    for _ in range(3):
        origin = chance.choice(picture.pieces).cell
        tail = chance.choice(moves).partition(",") if moves else ("", "", "")
        text = origin + chance.choice(cells) + tail[1] + tail[2]
        try:
            played.after(text)
        except Foul as foul:
            assert text not in moves
            assert foul.reason in rules.illegal_reasons, foul
        else:
            assert text in moves
    if moves:
        note = played.explain(chance.choice(moves))
        assert note.description
        assert {*note.marks, *note.clicks} <= set(cells)


def play_at_random(rules, seed, every):
    chance, played, plies = Random(seed), rules.start(rules.seats[0], seed), 0
    while not played.outcome():
        if plies % every == 0:
            check_position(rules, played, chance)
        played.play(chance.choice(played.moves()))
        plies += 1
    check_position(rules, played, chance)
    assert played.outcome().reason


@pytest.mark.parametrize("variant", VARIANTS)
def test_random_play(variant):
    play_at_random(game(variant, **{"max-plies": 120}).for_deal(1), 1, 12)


@pytest.mark.parametrize("variant", VARIANTS)
def test_greedy_beats_random(variant):
    rules = game(variant)
    sides = rules.sides(rules.seats[0])
    for side in (0, 1)[: 1 if variant == "sternhalma" else 2]:
        chance, played = Random(side), rules.start(rules.seats[0], side)
        while not played.outcome():
            mine = sides[played.to_move()] == side
            played.play(played.greedy_move(side, chance) if mine else chance.choice(played.moves()))
        assert winner(played) == side


def test_a_copy_has_its_own_history():
    played = state("chess", moves="g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1")
    assert winner(played.after("f6g8")) == "draw"
    assert winner(played.after("f6h5")) is None
    assert played.to_move() == 1


def test_evaluation_favours_material():
    played = placed("chess", "Ke1 Qd1 ke8 ra8")
    assert played.evaluate(0) == -played.evaluate(1) == 4


def test_the_census_counts_captures_checks_and_promotions():
    played = placed("menagerie", "Ke1 Qd1 Pb7 ra8 nd5 kh8")
    census = played.census()
    for move in ["b7a8q", "h8h7", "d1d5r", "h7g7", "a8a7"]:
        played.play(move)
    assert census.kills(0) == census.deaths(1) == {"rook": 1, "knight": 1}
    assert census.units(0) == {"king": 1, "queen": 1, "rook": 1, "pawn": 0}
    assert (census.score(0), census.resource(0, "material"), census.resource(0, "checks")) == (
        8,
        14,
        2,
    )
    assert census.board()[0, 6] == Unit("queen", 0, rescued=True)
    assert census.board()[3, 4] == Unit("rook", 0, rescued=False)


def test_the_census_follows_a_removed_seat():
    played = state("fourplayer")
    census = played.census()
    played.remove(1)
    assert (len(census.board()), census.resource(1, "material"), census.deaths(1)) == (48, 0, {})


def test_the_vocabulary():
    assert list(game("duck").vocabulary().landmarks) == ["duck"]
    assert len(game("chess").vocabulary().neighbours[4, 3]) == 8
    assert len(game("glinski").vocabulary().neighbours[5, 5]) == 6
    assert (7, 0) in game("cylinder").vocabulary().neighbours[0, 0]
    assert (0, 0) not in game("troitzky").vocabulary().neighbours


@pytest.mark.parametrize(
    ("variant", "touching"), [("troitzky", 4), ("glinski", 6), ("sternhalma", 6)]
)
def test_touching_cells_are_drawn_one_apart(variant, touching):
    cells = state(variant).picture().cells
    gaps = [[round(abs(complex(a.x - b.x, a.y - b.y)), 2) for b in cells if b != a] for a in cells]
    assert {min(row) for row in gaps} == {1}
    assert max(row.count(1) for row in gaps) == touching


def test_a_move_is_explained():
    note = placed("checkers", "Mc3 md4 mf6").explain("c3e5,e5g7")
    assert note.marks == {"c3": "from", "e5": "path", "g7": "to", "d4": "hit", "f6": "hit"}
    assert list(note.clicks) == ["c3", "e5", "g7"]
    assert list(state("duck").explain("e2e4,e4e5").clicks) == ["e2", "e4", "e5"]
    assert "in passing" in state("chess", moves="e2e4 a7a6 e4e5 d7d5").explain("e5d6").description


def test_the_legend_says_how_a_piece_moves():
    legend = {entry.name: entry.moves for entry in state("menagerie").picture().legend}
    assert legend["rook"] == "Slides any distance straight. Cannot take a rook or pawn."
    assert "Becomes a rook on capturing." in legend["queen"]
    legend = {entry.name: entry.moves for entry in state("chess").picture().legend}
    assert legend["knight"] == "Leaps 2 squares straight and 1 aside."
    assert legend["pawn"].startswith("Steps one square straight forward without capturing;")


def test_san_beyond_standard_chess():
    assert state("duck").san("e2e4,e4e5") == "e4,e5"
    assert state("berolina").san("a2b3") == "ab3"
    assert placed("checkers", "Mc3 md4 mf6").san("c3e5,e5g7") == "Mxe5xg7"
