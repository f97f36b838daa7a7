"""The rules of Othello, Tron, the prisoner's dilemma and 2048."""

import ast
from collections import Counter
from random import Random

import pytest

import referee
from referee import Foul, InputError, SimultaneousState
from referee.engine.games.twenty48 import slide
from referee.engine.registry import find_game
from referee.engine.steps import play_step, random_step
from tests.support import ROOT

FILES = {"othello": "othello", "tron": "tron", "dilemma": "dilemma", "2048": "twenty48"}
EMPTY_ROWS = "/........" * 7


def start(name, position=None, seats=None, seed=0, **options):
    game = find_game(name, options)
    return game.start(seats or game.seats[0], seed, position)


@pytest.mark.parametrize("name", FILES)
def test_a_game_uses_only_public_names_so_a_copy_of_it_loads(name):
    path = ROOT / "engine" / "games" / f"{FILES[name]}.py"
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("referee") for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (node.level or "referee" in node.module):
            assert node.module == "referee"
            assert {alias.name for alias in node.names} <= set(referee.__all__)
    assert start(str(path)).position() == start(name).position()


@pytest.mark.parametrize(
    ("name", "options", "position", "move", "reason"),
    [
        ("othello", {}, None, "d4", "occupied"),
        ("othello", {}, None, "a1", "no-flip"),
        ("othello", {}, None, "pass", "needless-pass"),
        ("othello", {}, f"xx......{EMPTY_ROWS} o", "pass", "game-over"),
        ("2048", {}, "2,4,0,0/0,0,0,0/0,0,0,0/0,0,0,0 0", "left", "nothing-moves"),
        ("dilemma", {"rounds": 3}, "3 9 9 cc", "defect", "game-over"),
        ("tron", {"size": 4}, "A.../..../..../...b", "down", "game-over"),
    ],
)
def test_an_illegal_move_has_a_named_reason(name, options, position, move, reason):
    state = start(name, position, **options)
    before = state.position()
    with pytest.raises(Foul, match="illegal-move") as caught:
        state.play(move)
    assert caught.value.reason == reason in find_game(name).illegal_reasons
    assert state.position() == before


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("othello", f"xx......{EMPTY_ROWS}"),
        ("2048", "3,0,0,0/0,0,0,0/0,0,0,0/0,0,0,0 0"),
        ("dilemma", "1 3 3 cx"),
        ("tron", "A.../..../..../...B"),
        ("tron", "/".join(["AAB" + "." * 10, *["." * 13] * 12])),
        ("tron", "/".join(["ABC" + "." * 10, *["." * 13] * 12])),
        *((name, "") for name in FILES),
    ],
)
def test_a_bad_position_is_refused(name, position):
    with pytest.raises(InputError):
        start(name, position)


def play_out(name, seed, greedy_seat, **options):
    game, chance = find_game(name, options), Random(seed)
    state = game.start(game.seats[0], seed)
    while not state.outcome():
        step = dict(random_step(game, state, game.seats[0], chance))
        if greedy_seat in step:
            seen = game.start(game.seats[0], 0, state.view(greedy_seat))  # As the bot has it.
            if isinstance(seen, SimultaneousState):
                step[greedy_seat] = seen.greedy_move_for(greedy_seat, greedy_seat, chance)
            else:
                step[greedy_seat] = seen.greedy_move(greedy_seat, chance)
        play_step(state, step)
    return state


@pytest.mark.parametrize(
    ("name", "options"), [("othello", {}), ("tron", {}), ("dilemma", {"rounds": 20})]
)
def test_greedy_beats_random(name, options):
    places = [play_out(name, seed, seed % 2, **options).outcome().places for seed in range(10)]
    assert sum(bool(each) and seed % 2 in each[0] for seed, each in enumerate(places)) >= 8


def test_greedy_doubles_a_random_score_at_2048():
    greedy, random = (sum(play_out("2048", n, s).score(0) for n in range(4)) for s in (0, None))
    assert greedy > 2 * random


def test_othello_perft():
    assert [start("othello").perft(depth) for depth in range(1, 7)] == [4, 12, 56, 244, 1396, 8200]


def test_othello_passes_flips_and_counts():
    state = start("othello", f"xoo.....{EMPTY_ROWS} o")
    census = state.census()
    assert state.moves() == ["pass"]
    state.play("pass")
    assert state.explain("d1").description == "Place a disc on d1, flipping b1, c1"
    state.play("d1")
    assert state.outcome() == referee.Outcome.won_by(0, "4 discs to 0")
    assert (census.units(0), census.kills(0), census.deaths(0)) == tuple(
        {"disc": count} for count in (4, 2, 0)
    )


@pytest.mark.parametrize(
    ("position", "moves", "after", "places"),
    [
        ("A.B./..../..../....", "right left", "a.b./..../..../....", ()),
        ("AB../..../..../....", "right left", "ab../..../..../....", ()),
        ("A..B/..../..../....", "up down", "a..b/...B/..../....", ((1,),)),
        ("A..B/a..b/..../....", "right down", "aA.b/a..b/..../....", ((0,),)),
        ("A.B./..../C.../....", "right left down", "a.b./..../c.../C...", ((2,),)),
    ],
)
def test_tron_crashes(position, moves, after, places):
    step = dict(enumerate(moves.split()))
    state = start("tron", position, len(step), size=4).after_step(step)
    assert (state.position(), state.outcome().places) == (after, places)


def test_tron_goes_on_without_a_seat_whose_walls_stay():
    state = start("tron", "A..B/..../..../C...", 3, size=4)
    state.remove(1)
    assert (state.seats_to_move(), state.is_out(1), state.outcome()) == ([0, 2], True, None)
    assert state.position() == "A..b/..../..../C..."


@pytest.mark.parametrize("size", [4, 13])
def test_tron_starts_differ_by_deal_and_look_the_same_to_both_seats(size):
    starts = {start("tron", seed=seed, size=size).position() for seed in range(20)}
    assert len(starts) > 3
    assert all(each[::-1].translate(str.maketrans("AB", "BA")) == each for each in starts)
    assert all(len(start("tron", seats=4, seed=n, size=size).taken) == 4 for n in range(20))


def test_dilemma_pays_3_5_0_and_1():
    state, seen = start("dilemma", rounds=4), []
    for first in ("cooperate", "defect"):
        for second in ("cooperate", "defect"):
            assert state.outcome() is None
            state.play_step({0: first, 1: second})
            seen.append(state.position())
    assert seen == ["1 3 3 cc", "2 3 8 cd", "3 8 8 dc", "4 9 9 dd"]
    assert state.outcome().places == ()


@pytest.mark.parametrize(
    ("row", "left"),
    [
        ([2, 2, 2, 2], [4, 4, 0, 0]),
        ([2, 2, 4, 0], [4, 4, 0, 0]),
        ([0, 2, 2, 2], [4, 2, 0, 0]),
        ([4, 0, 0, 4], [8, 0, 0, 0]),
        ([2, 4, 2, 0], [2, 4, 2, 0]),
    ],
)
def test_a_tile_merges_once_a_move(row, left):
    assert slide(row + [0] * 12, "left")[0][:4] == left
    assert slide(row[::-1] + [0] * 12, "right")[0][:4] == left[::-1]
    assert slide([tile for each in row for tile in (each, 0, 0, 0)], "up")[0][::4] == left


def test_nothing_that_2048_shows_depends_on_the_next_tile():
    position = "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0 8"
    states = [start("2048", position, seed=seed) for seed in range(600)]
    shown = {repr((s.view(0), s.moves(), s.explain("left"), s.picture(0))) for s in states}
    assert len(shown) == 1
    after = [state.after("left") for state in states]
    added = [next(pair for pair in enumerate(each.tiles[1:]) if pair[1]) for each in after]
    assert {each.score(0) for each in after} == {12}
    assert len({cell for cell, _ in added}) == 15
    assert 40 < Counter(tile for _, tile in added)[4] < 80


def test_2048_ends_without_a_winner():
    outcome = start("2048", "2,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2048 0").outcome()
    assert outcome == referee.Outcome("no move is left; top tile 2048")
