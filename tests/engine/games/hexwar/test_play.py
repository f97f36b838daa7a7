import json
from random import Random

import pytest
from hypothesis import given

from referee.engine.files.errors import InputError
from referee.engine.foul import Foul, Kind
from referee.engine.game import Outcome
from referee.engine.games.hexwar.grid import NAMES
from referee.engine.registry import find_game
from tests.engine.games.hexwar.support import (
    at,
    game_from,
    hero,
    hero_file,
    positions,
    rule_choices,
)
from tests.support import reference

OPPOSITE = dict(zip(NAMES, reversed(NAMES), strict=True))


def pieces_of(text):
    return dict(entry.split("=") for entry in text.split(","))


def written(pieces):
    return ",".join(f"{name}={pieces[name]}" for name in NAMES if name in pieces)


def turned(text):
    swapped = {
        name: held if held == "T" else held.swapcase() for name, held in pieces_of(text).items()
    }
    return written({OPPOSITE[name]: held for name, held in swapped.items()})


@pytest.mark.parametrize(
    ("rules", "counts"),
    [
        ("standard", [1, 12, 144, 1992, 26892]),
        ("balancing-test", [1, 26]),
    ],
)
def test_node_counts_from_the_start(rules, counts):
    state = at(None, rules)
    assert [state.perft(depth) for depth in range(len(counts))] == counts


@pytest.mark.parametrize("typed", [False, True], ids=["built-in", "as typed"])
def test_the_reference_moves_and_counts(typed):
    name = str(reference("hexwar/moves.yml")) if typed else "hexwar"
    entries = json.loads(reference("hexwar/perft.json").read_text())
    assert entries[0]["position"] == at(None).position()
    for entry in entries:
        state = find_game(name, {"rules": entry["rules"]}).start(2, 0, entry["position"])
        assert state.perft(entry["depth"]) == entry["nodes"], entry
        assert state.moves() == entry.get("moves", state.moves())


@given(positions(), rule_choices)
def test_the_file_as_typed_plays_and_describes_the_same(position, rules):
    typed = find_game(str(reference("hexwar/moves.yml")), {"rules": rules}).start(2, 0, position)
    ours = at(position, rules)
    assert {m: ours.explain(m) for m in ours.moves()} == {
        m: typed.explain(m) for m in typed.moves()
    }


@given(positions(), rule_choices)
def test_turning_the_board_and_swapping_sides_mirrors_the_moves(position, rules):
    pieces, side, phase, turn = position.split()
    state = at(position, rules)
    mirror = at(f"{turned(pieces)} {'b' if side == 'w' else 'w'} {phase} {turn}", rules)
    parts = [move.split(":") for move in state.moves() if move != "pass"]
    expected = sorted(f"{OPPOSITE[origin]}:{turned(changes)}" for origin, changes in parts)
    assert mirror.moves() == (expected or ["pass"])
    assert mirror.evaluate(0) == state.evaluate(1) == -state.evaluate(0)


@given(positions())
def test_positions_survive_writing_and_are_read_in_any_order(position):
    pieces, rest = position.split(" ", 1)
    assert at(position).position() == position
    assert at(f"{','.join(reversed(pieces.split(',')))} {rest}").position() == position


@given(positions())
def test_a_move_lists_exactly_the_cells_that_change(position):
    state, before = at(position), pieces_of(position.split()[0])
    for move in set(state.moves()) - {"pass"}:
        after = pieces_of(state.after(move).position().split()[0])
        changed = {n: after.get(n, "0") for n in NAMES if before.get(n) != after.get(n)}
        assert written(changed) == move.split(":")[1]
    assert state.position() == position


def test_turn_order():
    state, order = at(None), []
    for _ in range(6):
        order.append((state.position().split(" ", 1)[1], state.to_move()))
        state.play(state.moves()[0])
    assert order == [
        ("w A 1", 0), ("b M 1", 1), ("b A 1", 1), ("w M 2", 0), ("w A 2", 0), ("b M 2", 1),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("position", "move", "description", "rules"),
    [
        ("b2=c,d4=B,j10=C", "d4:b2=0", "Win with Trebuchet at d4", "standard"),
        ("b2=c1,c2=F,j10=C", "c2:b2=0,c2=0", "Win with Footsoldier at c2", "standard"),
        ("b2=c,c2=F,j10=C", "c2:b2=c1,c2=0", "Attack Castle at b2 with Footsoldier at c2", "short"),
        ("b2=c,f6=T,h6=B,j10=C", "h6:f6=0", "Attack Tower at f6 with Trebuchet at h6", "short"),
        (
            "b2=c,f6=T,g6=I,j10=C",
            "g6:f6=G,g6=0",
            "Garrison Tower at f6 with Infantry at g6",
            "long",
        ),
        ("b2=c,h8=F,j10=C", "h8:h7=F,h8=0", "Move Footsoldier from h8 to h7", "standard"),
        ("b2=c,j10=C", "pass", "Pass", "standard"),
        (
            "b2=c,f6=i,g6=I,j10=C",
            "g6:e6=I,f6=f,g6=0",
            "Attack Infantry at f6 with Infantry at g6 landing at e6",
            "standard",
        ),
        (
            "b2=c,f6=T,g6=F,j10=C",
            "g6:e6=I,f6=0,g6=0",
            "Destroy Tower at f6 with Footsoldier at g6 landing at e6 as Infantry",
            "standard",
        ),
        (
            "b2=c,f6=f,h7=K,j10=C",
            "h7:f6=0",
            "Attack Footsoldier at f6 with Cavalry at h7 and retreat",
            "standard",
        ),
        (
            "b2=c,d5=T,f6=f,h7=K,j10=C",
            "h7:d5=G,f6=0,h7=0",
            "Attack Footsoldier at f6 with Cavalry at h7 and Garrison Tower at d5",
            "cavalry-sprint-garrisons",
        ),
    ],
)
def test_descriptions(position, move, description, rules):
    state = at(f"{position} w A 1", rules)
    assert move in state.moves()
    assert state.explain(move).description == description


@pytest.mark.parametrize(
    ("rules", "ranges"),
    [
        ("standard", ["e5"]),
        ("standard, long", ["e5", "h8"]),
        ("simulator,no-short,long", ["h8"]),
        ("no-short,standard", ["e5"]),
        ("stranded", []),
    ],
)
def test_choosing_rules(rules, ranges):
    moves = at("b2=c,e5=f,f6=G,h8=f,j10=C w A 1", rules).moves()
    assert moves == ([f"f6:{cell}=0" for cell in ranges] or ["pass"])


@pytest.mark.parametrize(
    ("position", "outcome"),
    [
        ("j10=C b M 3", Outcome.won_by(0, "b has no Castle")),
        ("b2=c1,g6=I w M 201", Outcome.won_by(1, "w has no Castle")),
        ("- w A 1", Outcome.drawn("neither side has a Castle")),
        ("b2=c,g6=I,j10=C w M 201", Outcome.drawn("the limit of 200 turns was reached")),
    ],
)
def test_a_finished_game_has_no_moves(position, outcome):
    state = at(position)
    assert (state.outcome(), state.moves(), state.position()) == (outcome, [], position)
    assert (state.perft(0), state.perft(1), state.perft(2)) == (1, 0, 0)
    with pytest.raises(Foul, match="the game is over"):
        state.play("pass")


def test_the_set_up_and_the_turn_limit_are_options():
    state = find_game("hexwar", {"setup": "j10=C,g6=I,h4=T", "turn-limit": 1}).start(2, 0)
    assert state.position() == "b2=c,d8=T,e6=i,g6=I,h4=T,j10=C w A 1"
    assert (state.perft(3) > 0, state.perft(4)) == (True, 0)
    uneven = find_game("hexwar", {"setup": "j10=C,g6=I,a1=c"})
    assert uneven.start(2, 0).position() == "a1=c,g6=I,j10=C w A 1"


def test_a_file_without_the_standard_pieces_needs_a_set_up():
    with pytest.raises(InputError, match="-o setup="):
        game_from(hero_file("A(0.)")).start(2, 0)
    assert game_from(hero_file("A(0.)"), setup="j10=C,h8=X").start(2, 0).perft(1) == 6


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"rules": "standard,lng"}, "unknown rule 'lng'.*Sets: standard.*Rules: .*long"),
        ({"rules": "standard,"}, "an empty name.*Sets: standard"),
        ({"rules": ""}, "an empty name"),
        ({"rules": "no-standard"}, "unknown rule"),
        ({"setup": "g6=I"}, "each side needs a Castle"),
        ({"setup": "j10=C,f6=I"}, "f6 meets a mirror image"),
        ({"turn-limit": 0}, "from 1"),
    ],
)
def test_bad_options(options, complaint):
    with pytest.raises(InputError, match=complaint):
        find_game("hexwar", options)


@pytest.mark.parametrize(
    ("position", "complaint"),
    [
        ("", "PIECES SIDE PHASE TURN"),
        ("b2=c w A", "PIECES SIDE PHASE TURN"),
        ("b2=c x A 1", "side must be w or b"),
        ("b2=c w Q 1", "phase must be M or A"),
        ("b2=c w A 0", "turn must be"),
        ("b2=c w A ²", "turn must be"),
        ("b2=c, w A 1", "cell=letter"),
        ("b2=q w A 1", "unknown letter 'q'"),
        ("b2=0 w A 1", "unknown letter '0'"),
        ("b2= w A 1", "unknown letter ''"),
        ("b2=t w A 1", "always written T"),
        ("a7=F w A 1", "no cell 'a7'"),
        ("b2=c,b2=F w A 1", "given twice"),
        ("b2=c3 w A 1", "Castle has 1 to 2 hit points"),
        ("b2=c0 w A 1", "Castle has 1 to 2 hit points"),
        ("b2=F2 w A 1", "Footsoldier has 1 hit point"),
    ],
)
def test_bad_positions(position, complaint):
    with pytest.raises(InputError, match=complaint):
        at(position)


def test_full_hit_points_may_be_written():
    assert at("b2=c2,j10=C1 w A 1").position() == "b2=c,j10=C1 w A 1"


FOULS = {
    "h8:h7=F,h8=0": ("no-piece", "no piece of yours is on h8"),
    "f6:f6=0,f7=i": ("not-your-piece", "the Infantry there is b's"),
    "d8:d7=T,d8=0": ("not-your-piece", "nobody's"),
    "g6:e6=I,f6=f,g6=0": ("wrong-phase", "can do that in phase A"),
    "g6:g5=H,g6=0": ("wrong-result", "Nearest legal moves: g6:g5=I,g6=0$"),
    "g6:g6=0,g9=I": ("not-a-move", "not a move of the Infantry at g6. Nearest legal moves: g6:"),
    "j10:j9=C,j10=0": ("not-a-move", "which cannot act now"),
    "pass": ("needless-pass", "Nearest legal moves: g6:"),
    "": ("", "not written like a move"),
    "g6g5": ("", "not written like a move"),
    "g6:g5=I,g6=0\n": ("", "not written like a move"),
    "g6:g6=0,g5=I": ("", "g5 comes before g6 in board order"),
    "g6:g5=I,g5=I": ("", "g5 is given twice"),
    "g6:a9=I,g6=0": ("", "no cell a9"),
}


@pytest.mark.parametrize("move", FOULS)
def test_a_foul_says_why_and_changes_nothing(move):
    position = "b2=c,d8=T,f6=i,g6=I,j10=C w M 5"
    state, (reason, words) = at(position), FOULS[move]
    with pytest.raises(Foul, match=words) as caught:
        state.play(move)
    expected = (Kind.CHEATING, "illegal-move") if reason else (Kind.CONTRACT, "bad-move-text")
    assert (caught.value.kind, caught.value.rule, caught.value.reason) == (*expected, reason)
    assert state.position() == position


def test_every_declared_reason_is_given():
    assert {reason for reason, _ in FOULS.values()} == {"", *find_game("hexwar").illegal_reasons}


def test_greedy_clearly_beats_random():
    chance, wins = Random(1), 0
    for greedy in (0, 1) * 6:
        state = at(None)
        while not (outcome := state.outcome()):
            mine = state.to_move() == greedy
            state.play(state.greedy_move(greedy, chance) if mine else chance.choice(state.moves()))
        wins += outcome.places == ((greedy,),)
    assert wins >= 11


def test_the_legend_tells_of_a_turn_that_takes_no_step():
    legend = hero("BB>DF(0.)", "f6=X").picture().legend
    told = {entry.name: entry.moves for entry in legend}["Hero"]
    assert told == "In phase A it can move facing back, then 1 cell 60° left or right."


def test_the_picture_has_w_at_the_bottom_and_a_legend_that_follows_the_rules():
    picture = at("b2=c1,f6=T,j10=C w A 12", "long").picture()
    cells = {cell.name: (cell.x, cell.y) for cell in picture.cells}
    assert len(cells) == 91
    assert cells["k11"] == (cells["a1"][0], cells["a1"][1] + 10)
    assert cells["f5"][0] > cells["f6"][0]
    assert picture.pieces[:2] == [("b2", "c", "Castle", 1, "1"), ("f6", "T", "Tower", None, "")]
    assert {entry.name: entry.moves for entry in picture.legend}["Garrison"] == (
        "In phase A it can reach 2 cells in any direction (over anything), and there hit an enemy "
        "piece without moving. Turns into Tower when beaten."
    )
    assert {entry.name: entry.moves for entry in picture.legend}["Chariot"] == (
        "In either phase it can move any distance in any direction (over empty cells). "
        "In phase A it can reach any distance in any direction (over empty cells), and there hit "
        "an enemy piece (but no Garrison or Castle) and land on an empty cell behind it; or hit an "
        "enemy Garrison or Castle that has an empty cell behind it, and die."
    )
