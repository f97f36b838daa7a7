"""A condition is passed over while nothing that it reads has changed. That never alters a match."""

from random import Random

import pytest

from referee.engine.census import Census
from referee.engine.files.text import Source
from referee.engine.registry import find_game
from referee.engine.triggers import read_scenario
from tests.engine.triggers.harness import Table, watching

CHESS = [
    "(if-near 'this '>= 2 'all '(2 3 5 4))",
    "(if-near-unit 'any '>= 3 'unit-pawn 'unit-rook)",
    "(if-resource-most 'this '>= 1 'material)",
    "(and (if-deaths 'this '>= 5 'all) (if-resource 'this '= 1 'checks))",
    "(or (if-unit 'all '= 5 'unit-pawn) (not (if-near 'this '>= 3 'all '(1 1))))",
    "(and (if-elapsed '= 33) (if-score 'any '>= 0))",
    "(if-rescued-near-unit 'this '>= 1 'unit-queen 'unit-rook)",
]
HEXWAR = [
    "(if-near 'this '>= 1 'units '(0 0))",
    "(if-near-unit 'this '>= 1 'unit-cavalry 'unit-tower)",
    "(if-kills-most 'this '>= 1 'all)",
    "(if-resource-least 'any '>= 0 'hit-points)",
]


def untracked(census):
    """The same view of the match, which makes every condition be checked in every cycle."""
    plain = Census()
    for name in ("board", "units", "resource", "score", "kills", "deaths"):
        setattr(plain, name, getattr(census, name))
    return plain


@pytest.mark.parametrize("name", ["chess", "chess/duck", "chess/fourplayer", "hexwar"])
def test_random_matches_go_as_if_every_condition_were_checked(name):
    game = find_game(name)
    seats, heard = max(game.seats), 0
    for seed, condition in enumerate(HEXWAR if name == "hexwar" else CHESS):
        if name == "chess/fourplayer" and "(1 1)" in condition:  # Its board has no corners.
            continue
        # The second trigger is added in mid-match, and is used up when it fires.
        text = f"""{watching(condition)}
            (add-trigger (lambda () (if-elapsed '= 40))
              (lambda () (add-trigger (lambda () {condition}) (lambda () (add-message "once")))))"""
        scenario, chance = read_scenario(Source("test.scm", text), game, seats), Random(seed)
        states, playing = [game.start(seats, seed) for _ in range(2)], range(seats)
        quick, thorough = (
            scenario.start(census, game.vocabulary(), game.sides(seats))
            for census in (states[0].census(), untracked(states[1].census()))
        )
        for cycle in range(250):
            checked = quick.check(cycle, playing)
            assert checked == thorough.check(cycle, playing)
            heard += bool(checked.events)
            if states[0].outcome():
                break
            move = chance.choice(states[0].moves())
            for state in states:
                state.play(move)
    assert heard > 50


def test_a_seat_that_leaves_is_noticed_though_the_board_is_the_same():
    table = Table(watching("(if-opponents 'this '= 2)"), "chess/fourplayer", seats=4).wait(2)
    table.playing.remove(3)
    assert table.wait(1).said() == [(3, "yes")]


def test_two_moves_between_checks_are_both_noticed():
    table = Table(watching("(if-near 'this '>= 1 'all '(4 3 4 3))"), "chess").wait(1)
    table.state.play("e2e4")
    assert table.play("a7a6").said() == [(2, "yes")]
