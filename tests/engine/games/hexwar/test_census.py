from collections import Counter
from random import Random

import pytest

from referee.engine.census import Census, Unit
from referee.engine.registry import find_game
from tests.engine.games.hexwar.support import at, hero


def test_the_vocabulary_comes_from_the_rule_file():
    words = find_game("hexwar").vocabulary()
    assert words.units == ["footsoldier", "infantry", "cavalry", "chariot", "trebuchet"]
    assert (words.buildings, words.landmarks) == (["garrison", "castle"], ["tower"])
    assert len(words.neighbours[0, 0]) == 6
    assert sorted(words.neighbours[5, 5]) == [(4, 4), (4, 5), (5, 4)]


@pytest.mark.parametrize(
    ("pieces", "move", "w_kills", "b_kills"),
    [
        ("h8=F", "h8:h7=F,h8=0", [], []),
        ("f6=f,g6=I", "g6:e6=I,f6=0,g6=0", ["footsoldier"], []),
        ("f6=i,g6=I", "g6:e6=I,f6=f,g6=0", [], []),
        ("f6=i,h6=B", "h6:f6=0", ["infantry"], []),
        ("f6=g,g6=I", "g6:e6=F,f6=T,g6=0", ["garrison"], []),
        ("f6=g,g6=F", "g6:f6=T,g6=0", ["garrison"], ["footsoldier"]),
        ("c2=F", "c2:b2=c1,c2=0", [], ["footsoldier"]),
        ("d4=B", "d4:b2=0", ["castle"], []),
        ("f6=T,g6=I", "g6:f6=G,g6=0", [], []),
        ("f6=T,g6=F", "g6:e6=I,f6=0,g6=0", [], []),
    ],
)
def test_kills_and_deaths(pieces, move, w_kills, b_kills):
    state = at(f"b2=c,j10=C,{pieces} w A 1")
    census = state.census()
    state.play(move)
    assert census.kills(0) == census.deaths(1) == Counter(w_kills)
    assert census.kills(1) == census.deaths(0) == Counter(b_kills)
    assert (census.score(0), census.score(1)) == (len(w_kills), len(b_kills))


def test_landing_on_an_enemy_is_a_kill_and_hitting_a_friend_is_not():
    state = hero("FF($Nx)(%N.)", "f6=X,e5=F,d4=g")
    census = state.census()
    state.play(*state.moves())
    assert (census.kills(0), census.kills(1)) == ({"giant": 1}, {})
    assert (census.deaths(0), census.deaths(1)) == ({"foot": 1}, {"giant": 1})


def test_only_a_garrison_made_during_the_match_is_rescued():
    state = at("b2=c1,d8=G,e6=f,f6=T,g6=I,j10=C w A 1", "simulator")
    census = state.census()
    state.play("g6:f6=G,g6=0")
    assert census.board()[0, 0] == Unit("garrison", 0, rescued=True)
    assert census.board()[-2, 2] == Unit("garrison", 0, rescued=False)
    assert (census.resource(0, "hit-points"), census.resource(1, "hit-points")) == (2, 1)


def test_the_live_view_agrees_with_a_fresh_one_and_copies_leave_it_alone():
    state, chance = at(None, "balancing-test"), Random(2)
    census = state.census()
    while not state.outcome():
        state.play(state.greedy_move(state.to_move(), chance))
        fresh = state.copy().census()
        assert {p: u[:2] for p, u in census.board().items()} == {
            p: u[:2] for p, u in fresh.board().items()
        }
        for side in (0, 1):
            assert census.units(side) == Counter(Census.units(fresh, side))
            assert census.resource(side, "hit-points") == fresh.resource(side, "hit-points")
    assert census.score(0) + census.score(1) > 0
