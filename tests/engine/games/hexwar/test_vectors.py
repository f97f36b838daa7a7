"""The vector language, by example and against a plain reading of its definition."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.engine.files.errors import InputError
from referee.engine.games.hexwar.grid import CELL_AT, CELL_NAMED, NAMES, PLACES, STEPS
from referee.engine.games.hexwar.movegen import generator
from referee.engine.games.hexwar.rule_file.rulebook import read_rulebook
from tests.engine.games.hexwar.support import CASTLES, at, game_from, hero, hero_file, positions


@pytest.mark.parametrize(
    ("vector", "pieces", "changes"),
    [
        ("FF(0.)", "", ["e5=X,f6=0"]),
        ("FR(*)>FR(0.)", "", ["f6=0,g5=X"]),
        ("BB>FR(0.)", "", ["f6=0,f7=X"]),
        ("FF(0)*(0.)", "c3=f", ["d4=X,f6=0", "e5=X,f6=0"]),
        ("FF(0.)()()()()()", "", []),
        ("FF(*)>BB(0.)", "", []),
        ("FF(%N-)>BB($N)(0.)", "e5=f", ["e5=0,f6=0,g7=X"]),
        ("DF($*)(0.)", "e6=f", ["f4=X,f6=0"]),
        ("DF(!)(0.)", "e6=T,f5=F", ["d6=X,f6=0"]),
        ("O(.)>DF(%-)", "e6=f", ["e6=0"]),
        ("O(.)>DF(%-)", "e6=g,f5=g1", ["e6=g1", "f5=f"]),
        ("O(.)>DF(%x)", "e6=g", ["e6=0"]),
        ("O(.)>A(N-)", "e6=F", []),
        ("O(.)>FL($%!N-)", "e6=F", ["e6=0"]),
        ("FL(%N-)", "e6=f", ["e6=0,f6=0"]),
        ("FL(%N+)(0.)", "e6=f", ["d6=X,f6=0"]),
        ("FF(0.)(0.)", "", ["d4=X,e5=X,f6=0"]),
        ("O(.G)>FF(.T)(.0)", "d4=f", ["d4=0,e5=T,f6=G"]),
        ("O(+)>A(0+)", "", []),
        ("A(0)*[x=-5](0.)", "", ["a6=X,f6=0"]),
        ("A[0,1](0.)", "", ["f6=0,f7=X"]),
        ("FF(.G)(*)>BB($%-)", "", []),
        ("FF(.G)(*)>BB($%-)", "e5=f", ["e5=G1,f6=0"]),
    ],
)
def test_examples(vector, pieces, changes):
    state = hero(vector, f"f6=X,{pieces}".strip(","))
    assert state.moves() == ([f"f6:{change}" for change in changes] or ["pass"])


def test_coordinates_are_in_the_movers_view():
    assert hero("A(0)*[x=-5](0.)", "f6=x", "b").moves() == ["f6:f6=0,k6=x"]


def test_a_tower_is_neutral_and_what_it_turns_into_is_the_movers():
    text = hero_file("O(.)>A(T-)") + "  Tower: {H: 2, D: F, A: [{v: 'A(0.)'}]}\n"
    state = game_from(text).start(2, 0, f"{CASTLES},e6=T,f5=T1,f6=x b A 1")
    assert state.moves() == ["f6:e6=T1", "f6:f5=f"]


@pytest.mark.parametrize(
    ("vector", "marks"),
    [
        ("FF(0)(%N-)(0.)(0+)", {"f6": "from", "d4": "hit", "c3": "to", "b2": "path"}),
        ("O(x)>FF(0+)(%Nx)(0.)", {"f6": "hit", "e5": "path", "d4": "hit", "c3": "to"}),
        ("O(+)>FF(0)(%N-)(0.)", {"f6": "from", "d4": "hit", "c3": "to"}),
        ("O()>FF(0)(%N.0)(0.F)", {"f6": "from", "d4": "hit", "c3": "to"}),
    ],
)
def test_marks_and_clicks(vector, marks):
    state = hero(vector, "f6=X,d4=f")
    verb = "clearing" if ".0" in vector else "hitting"
    words = f"Act with Hero at f6, {verb} Foot at d4, landing at c3"
    assert state.explain(*state.moves()) == (words, marks, ["f6", "d4", "c3"])


def test_the_first_vector_and_its_first_path_describe_a_move():
    text = hero_file("A(0.)") + (
        "        f: never\n"
        "    M:\n"
        "      - v: 'DF(0+)>DF(0)*(0.)'\n"
        "        f: '{X} {Went} via {L +} to {P .}; {T -}, {T}, {N}'\n"
        "Default Formats: {P: '{L}/{T}/{F}'}\n"
    )
    note = game_from(text).start(2, 0, f"{CASTLES},f6=X w A 1").explain("f6:d5=X,f6=0")
    assert note.description == "Hero Went via e6 to d5/Empty/Foot; Hero, Tower, N"


def plain_moves(book, position):
    """Tries every direction and every count, with none of the compiler or the generator."""
    pieces, side_name = position.split()[:2]
    side, contents = "wb".index(side_name), book.contents
    board = {PLACES[CELL_NAMED[p.split("=")[0]]]: p.split("=")[1] for p in pieces.split(",")}
    vector = book.actions["X"][0].vector

    def passes(test, place):
        if place not in CELL_AT:
            return False
        kind, owner, _ = contents[board.get(place, "0")]
        marks = "$%" if place not in board else "!" if owner is None else "$%"[owner != side]
        return (
            CELL_AT[(-place[0], -place[1]) if side else place] in test.places
            and kind.letter in test.letters
            and (not test.factions or any(mark in test.factions for mark in marks))
            and (place in board or test.use not in ("-", "x"))
        )

    def walk(place, turns, counts):
        heading, counts, uses = 3 * side, iter(counts), [(place, vector.origin_use)]
        for turn, segment in zip(turns, vector.segments, strict=True):
            heading = (heading + turn) % 6
            for test in segment.cells:
                for _ in range(next(counts)):
                    place = (place[0] + STEPS[heading][0], place[1] + STEPS[heading][1])
                    if not passes(test, place):
                        return []
                    uses.append((place, test.use))
        return uses

    moves = set()
    for origin, turns, counts in product(
        [place for place in board if board[place] == "Xx"[side]],
        product(*(segment.turns for segment in vector.segments)),
        product(*(range(11) if test.repeats else [1] for test in vector.cells())),
    ):
        after = {}
        for place, use in walk(origin, turns, counts):
            held = after.get(place, board.get(place, "0"))
            results = {".": board[origin], ".0": "0", "x": "0", ".G": "Gg"[side], ".T": "T"}
            damaged = {"G": "G1", "G1": "F", "g": "g1", "g1": "f"}.get(held, "0")
            after[place] = damaged if use == "-" else results.get(use, held)
        changed = [p for p in sorted(after) if after[p] != board.get(p, "0")]
        if changed:
            changes = ",".join(f"{NAMES[CELL_AT[p]]}={after[p]}" for p in changed)
            moves.add(f"{NAMES[CELL_AT[origin]]}:{changes}")
    return sorted(moves) or ["pass"]


@st.composite
def vectors(draw):
    pick = draw(st.randoms(use_true_random=True)).choice
    uses, segments, repeats = ["", "", "+", ".", ".", "-", "x", ".0", ".G", ".T"], [], 0
    for _ in range(pick([1, 2, 2, 3])):
        segment = pick(["A", "DF", "DF", "FF", "BB", "BL"])
        for _ in range(pick([0, 1, 1, 2])):
            star = pick(["", "", "*"]) if repeats < 2 else ""
            repeats += len(star)
            segment += pick([""] * 12 + ["[x=1]", "[y=-2]"])
            segment += f"({pick(['', '', '$', '%', '%!', '$%!'])}"
            segment += f"{pick(['', '', '*', '0', 'N', '[0T]'])}{pick(uses)}){star}"
        segments.append(segment)
    return pick(["", f"O({pick(uses)})>"]) + ">".join(segments)


@settings(max_examples=200)
@given(vectors(), positions(("X", "x", "F", "f", "G", "g", "g1", "T")))
def test_any_vector_gives_the_moves_of_the_definition(vector, position):
    position = position.replace(" M ", " A ").replace("=C1", "=C").replace("=c1", "=c")
    game = game_from(hero_file(vector))
    state = game.start(2, 0, position)
    assert state.moves() == plain_moves(read_rulebook(game.spec.rules), position)
    assert all(state.explain(move).description for move in state.moves())
    assert state.picture().legend


def test_paths_that_meet_again_are_not_followed_twice():
    wanderer = "A(*)>A(*)>A(*)>DF(*)*>DF(*)*>FF(*)(*)>BB(*)(*)>FF(0.)"
    state = game_from(hero_file(*[wanderer] * 100)).start(2, 0, f"{CASTLES},f6=X w A 1")
    assert len(state.moves()) == 91 - 7  # All but its own cell and the six corners.
    assert state.explain(state.moves()[0]).clicks == ["f6", "a2"]


def test_a_position_with_too_many_paths_is_refused(monkeypatch):
    monkeypatch.setattr(generator, "MAX_PATHS", 1000)
    with pytest.raises(InputError, match=r"rules\.yml: error: .* over 1,000 paths"):
        hero("A(.F)*>A(.G)*>A(.)", "f6=X").moves()


def test_moves_are_the_same_when_the_tree_is_dropped_and_grown_again(monkeypatch):
    monkeypatch.setattr(generator, "MAX_PATHS", 1500)
    assert at(None, "standard,no-long,short").perft(4) == 26892
