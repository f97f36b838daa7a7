"""Whole missions, played to their end."""

from random import Random

import pytest

from tests.engine.triggers.harness import HOMESTEAD, SCENARIOS, Table, check

QUEENS_FALL = "e2e4 d7d5 e4d5 d8d5 b1c3 d5e5 f1e2 e5e2 g1e2 g8f6"
ARCHERS = str(SCENARIOS / "archers.yml")
GAMES = {
    "cavalry-to-the-tower": "hexwar",
    "circle-of-power": ARCHERS,
    "classics": "chess",
    "garrison": "hexwar",
    "gold-rush": HOMESTEAD,
    "hold-the-centre": "chess",
    "three-checks": "chess",
    "three-squadrons": "squadron",
}


def text_of(name):
    return (SCENARIOS / f"{name}.scm").read_text()


def mission(name, moves="", position=None):
    return Table(text_of(name), GAMES[name], position).play(moves)


def ending(table):
    """The cycle of the ruling, and its winners (none in a draw)."""
    assert table.ruling.winners or table.ruling.drawn
    return len(table.cycles) - 1, table.ruling.winners


def test_a_lead_in_captures():
    text = "(add-trigger (lambda () (if-kills-most 'this '>= 2 'all)) (lambda () (action-victory)))"
    assert ending(Table(text, "chess").play(QUEENS_FALL)) == (8, (1,))


def test_three_plies_of_grace_after_a_loss():
    text = """
        (add-trigger (lambda () (if-deaths 'this '>= 1))
                     (lambda () (action-set-timer 3 0) (action-start-timer)))
        (add-trigger (lambda () (if-timer '== 0))
                     (lambda () (add-message "Out of time") (action-defeat)))"""
    table = Table(text, "chess").play(QUEENS_FALL)
    assert ending(table) == (6, (0,))
    assert (table.said(0), table.said(1)) == ([], [(6, "Out of time")])


def test_a_victory_that_both_seats_claim_is_a_draw():
    text = "(add-trigger (lambda () (if-unit 'any '== 0 'unit-queen)) (lambda () (action-victory)))"
    assert ending(Table(text, "chess").play(QUEENS_FALL)) == (9, ())


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.scm")), ids=lambda path: path.stem)
def test_every_example_fits_its_game(path):
    assert check(path.read_text(), GAMES[path.stem]).forms


def test_three_checks():
    table = mission("three-checks", "e2e4 e7e5 f1c4 a7a6 c4f7 e8f7 d1h5 g7g6 h5g6")
    assert table.said() == [(5, "First check"), (7, "Second check"), (9, "Third check")]
    assert ending(table) == (9, (0,))


def test_holding_the_centre_starts_again_when_it_is_lost():
    table = mission("hold-the-centre", "e2e4 e7e5 d2d4 " + "g8h6 g1h3 h6g8 h3g1 a7a6 a2a3 ")
    assert table.ruling is None
    assert ending(table.play("b7b6 b2b3 c7c6 c2c3")) == (13, (0,))
    assert [cycle for cycle, _ in table.said()] == [1, 2, 3]


def test_an_archer_next_to_the_circle_wins_and_a_pawn_does_not():
    table = mission("circle-of-power", "d2d3 a6a5 c1d2 a5a4")
    assert table.ruling is None
    assert ending(table.play("d2e3")) == (5, (0,))
    assert table.said()[-1] == (5, "The circle wakes")


def test_the_cavalry_reaches_the_tower():
    table = mission("cavalry-to-the-tower", position="b2=c,f6=T,i8=K,j10=C w A 1")
    assert table.ruling is None
    beside = next(move for move in table.state.moves() if "g7=K" in move or "g6=K" in move)
    assert ending(table.play(beside)) == (1, (0,))


def test_the_cavalry_runs_out_of_time_after_turn_30():
    table, chance = mission("cavalry-to-the-tower", position="b2=c,i8=K,j10=C w A 1"), Random(1)
    while not table.ruling:
        table.play(chance.choice([move for move in table.state.moves() if "b2" not in move[2:]]))
    assert ending(table) == (119, (1,))
    assert table.state.position().endswith("w M 31")


def test_a_second_garrison_wins():
    table = mission("garrison", "g6:f6=G,g6=0", "b2=c,d8=G,f6=T,g6=I,j10=C w A 12")
    assert ending(table) == (1, (0,))
    assert ending(mission("garrison").wait(200)) == (200, ())


def test_gold_and_wood():
    table = mission("gold-rush", "work left " * 2, "4,30,0,0 3,0,0,0 0")
    assert ending(table) == (3, (0,))


@pytest.mark.parametrize(
    ("game", "seats"),
    [("chess", 2), ("chess/duck", 2), ("chess/fourplayer", 4), ("hexwar", 2), (HOMESTEAD, 2)],
)
def test_the_classics_leave_an_ordinary_game_alone(game, seats):
    table, chance = Table(text_of("classics"), game, seats=seats), Random(2)
    for _ in range(12):
        table.play(chance.choice(table.state.moves()))
    assert table.cycles == [((), None)] * 13


def test_the_classics_defeat_a_seat_without_units():
    position = '{"hands": [["VICTORY"], [], ["I-16 #1"]]}'
    table = Table(text_of("classics"), "squadron", position, seats=3)
    assert table.ruling[:3] == ((), (1,), False)
    assert table.said(1) == [(0, "No units left")]
