import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from tests.engine.games.hexwar.support import (
    BUILT_IN,
    CASTLES,
    FIRST_VECTOR_LINE,
    game_from,
    hero_file,
)
from tests.support import ROOT, reference

TEXT = BUILT_IN.source.text
CROWD = "b2=c,d5=T,e5=g,e6=f,f5=i,f6=I,f7=k,g6=F,g7=B,h7=K,h9=H,j10=C w A 9"


def edited(old, new):
    """The built-in file with one change, and the line where it starts."""
    return TEXT.replace(old, new, 1), TEXT.count("\n", 0, TEXT.index(old)) + 1


def notes(game):
    state = game.start(2, 0, CROWD)
    return {move: state.explain(move) for move in state.moves()}


def warned_lines(game):
    return [int(re.search(r":(\d+): warning: ", warning)[1]) for warning in game.warnings]


def test_the_built_in_file_is_clean():
    assert find_game("hexwar").warnings == game_from(TEXT).warnings == []
    assert notes(game_from(TEXT)) == notes(find_game("hexwar"))
    assert all(BUILT_IN.rules.values())


def test_the_file_as_typed_has_the_known_slips():
    typed = find_game(str(reference("hexwar/moves.yml")))
    assert warned_lines(typed) == [19, 20, 25, 26, 124, 152, 153, 171, 177, 210, 213, 214, 246]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("'@':", "@:", "read as '@'"),
        ("'*':", "*:", "read as '*'"),
        ("  Piece:", "  Faction: {$: Mine, %: Theirs}\n  Piece:", "read as '%'"),
        ("    H: 2", "\tH: 2", "four spaces"),
        ("H: 2", "H:\t2", "one space"),
        ("      - v: 'A(T.G)'", "    - v: 'A(T.G)'", "an item of the list"),
        ("      - v: 'A(T.G)'", "          - v: 'A(T.G)'", "an item of the list"),
        ("      - v: 'DF(Tx)(0.I)'\n        f", "     - v: 'DF(Tx)(0.I)'\n       f", "an item"),
        ("      - v: 'DF(Tx)(0.I)'", "     - v: 'DF(Tx)(0.I)'", "an item of the list"),
        ("O(.)>A(*)(Tx)", "O(.)A(*)(Tx)", "read as O(.)>"),
        ("'A(%N-)(0.)", "'A(%N)(0.)", "(%N) was read as (%N-)"),
        ("'A(%N-)(0.)", "'A(N-)(0.)", "read as (%!N-)"),
        ('"long":O', '"no-long&new,long&no-new":O', "lacks 'new'"),
    ],
)
def test_a_slip_is_repaired_with_one_warning(old, new, words):
    text, line = edited(old, new)
    game = game_from(text)
    assert warned_lines(game) == [line]
    assert words in game.warnings[0]
    assert notes(game) == notes(find_game("hexwar"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\nSymbols:", "\n\t\n\t# a\tcomment\nSymbols:"),
        ("  short: A", "  short: |\n    Notes:\n    - one\n       - two\n    *: A"),
        ("  short: A Garrison hits enemies next to it.", "  short: 'a {x, *: y}'  # {%: z}"),
        ("  Castle:\n", "  Tower:\n  Castle:\n    M:\n    A: []\n"),
        ("Directions:", "%YAML 1.1\n---\nDirections:"),
    ],
)
def test_what_is_no_slip_gives_no_warning(old, new):
    assert game_from(edited(old, new)[0]).warnings == []


def test_a_new_rule_can_be_turned_on_and_and_binds_tighter_than_or():
    text = hero_file('"a&b,c&no-a":FF(0.)')
    choices = ["a", "b", "c", "a,b", "a,c", "a,b,c"]
    states = [game_from(text, rules=on).start(2, 0, f"{CASTLES},f6=X w A 1") for on in choices]
    assert [state.moves() != ["pass"] for state in states] == [0, 0, 1, 1, 0, 1]
    assert warned_lines(game_from(text)) == [FIRST_VECTOR_LINE] * 3


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("H: 2", "H: [2", "broken YAML"),
        ("      - v: 'A(T.G)'", "  - v: 'A(T.G)'", "broken YAML"),
        ("  Garrison:", "  Chariot:", "the key 'Chariot' is repeated"),
        ("['.G']", "['-']", "the key '-' is repeated"),
        ("using-rules:", "using:", "unknown key 'using'"),
        ("H: 2", "Hp: 2", "unknown key 'Hp'"),
        ("f: *retreat", "g: x", "unknown key 'g'"),
        ("- v: 'A(T.G)'", "- f: x", "no 'v:'"),
        ("- v: 'A(T.G)'", "- A(T.G)", "expected a mapping of keys to values"),
        ("DB: [BR, BL]", "DB: [BR, XX]", "unknown direction 'XX'"),
        ("DB: [BR, BL]", "DB: [BR, DB]", "'DB' is circular"),
        ("DB: [BR, BL]", "DB: [O]", "unknown direction 'O'"),
        ("DB: [BR, BL]", "Db: [BR]", "capitals"),
        ("BB: 1,1", "BB: 1,-1", "'1,-1' is not a step"),
        ("O: 0,0", "O: 1,0", "origin"),
        ("'[FIKHB]'", "'[FIQ]'", "unknown symbol 'Q'"),
        ("'[FIKHB]'", "'[FN]'", "'N' is circular"),
        ("'[FIKHB]'", "[FIKHB]", "put quotes round"),
        ("'[0@]'", "Star", "takes a class"),
        ("T: Tower", "T: '[F]'", "needs a piece's name"),
        ("  Chariot:", "  Wagon:", "'Wagon' has no letter"),
        ("D: F", "D: N", "'N' is a class"),
        ("D: F", "D: Q", "'Q' is an unknown letter"),
        ("H: 2", "H: 10", "from 1 to 9, not '10'"),
        ("H: 2", "H: 0", "from 1 to 9"),
        ("[short, no-obstructed", "[short, no-obstruction", "unknown rule 'no-obstruction'"),
        ("['Cx']", "['C']", "bad pattern 'C'"),
        ("['Cx']", "['Qx']", "unknown symbol 'Q'"),
        ("Win with {P O}", "Win with {P Q}", "bad field '{P Q}'"),
        ("Win with {P O}", "Win with {P O", "bad field '{'"),
        ("{T} at {L}", "{P O}", "bad field"),
        ('"long":O(.)>A(*)(%@-)', '"long":O(.)>A(*)(%Q-)', "unknown symbol 'Q'"),
    ],
)
def test_a_mistake_is_located(old, new, words):
    text, line = edited(old, new)
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        game_from(text)
    assert caught.value.file == "rules.yml"
    assert caught.value.line in (range(line, line + 4) if "[2" in new else [line])


@pytest.mark.parametrize(
    ("vector", "words"),
    [
        ("", "expected a direction"),
        ("O(.)", "expected a direction"),
        ("A(0.)>", "expected a direction"),
        ("A(0) (0.)", "no spaces"),
        ("A(0)>O(.)", "only come first"),
        ("O(X.)>A(0.)", "only a use"),
        ("A(0)DF(0.)", "'>' before the next segment"),
        ("A(0)**", "at '*'"),
        ("A(.0%)", "expected a cell"),
        ("A([]-)", "expected a cell"),
        ("UP(0.)", "unknown direction 'UP'"),
        ("A(0.N)", "'N' is a class"),
        ("O(.Q)>A", "'Q' is an unknown letter"),
        ("A[x=6](0.)", "off the board"),
        ("A[-5,5](0.)", "off the board"),
        ("A[z=1](0.)", "expected coordinates"),
        ('"a&":A(0.)', "cannot name a rule"),
        (">".join(["FF"] * 9), "limit of 8 segments"),
        ("FF" + "(0)" * 17, "limit of 16 cells"),
        ("FF(0)*(0)*(0)*", "limit of 2 repeated"),
        ("A>A>A>A", "limit of 1,000 combinations"),
    ],
)
def test_a_bad_vector_is_quoted(vector, words):
    with pytest.raises(InputError, match=re.escape(words)) as caught:
        game_from(hero_file(vector))
    assert str(caught.value).startswith(
        f"rules.yml:{FIRST_VECTOR_LINE}: error: Pieces.Hero.A.v: in the vector '{vector}'"
    )


@pytest.mark.parametrize(("new", "cause"), [("\tO: ", "a tab"), ("  O:\u202f", "non-breaking")])
def test_an_error_points_to_white_space_that_cannot_be_seen(new, cause):
    text, line = edited("  O: ", new)
    with pytest.raises(InputError, match=f"broken YAML.*line {line} .*{cause}"):
        game_from(text)


def test_the_example_of_a_new_piece():
    path, position = str(ROOT / "examples/hexwar/archers.yml"), "b2=c,d4=r,f6=R,f9=f,j10=C w A 1"
    short, long = (find_game(path, {"rules": on}) for on in ("standard", "longbows"))
    state = short.start(2, 0, position)
    assert (short.warnings, len(state.moves())) == ([], 7)
    assert state.explain("f6:d4=f").description == "Shoot Archer at d4 from f6"
    assert set(long.start(2, 0, position).moves()) == {*state.moves(), "f6:f9=0"}


def test_the_limits_themselves_are_allowed():
    largest = "A(0)*>A(0)*>A>DF>DF>FF>FF>FF" + "(0)" * 14
    assert game_from(hero_file(*[largest] * 100) + "    H: 9\n").warnings == []


def alias_bomb():
    rows = [f"    k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 9)]
    return edited("  Piece:", "\n".join(["  Notes:\n    k0: &k0 " + "x" * 100, *rows, "  Piece:"]))[
        0
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "rules.yml: error: the file is empty"),
        ("- a\n", "rules.yml:1: error: expected a mapping of keys to values"),
        (TEXT.partition("\nPieces:")[0], "rules.yml: error: the section 'Pieces' is missing"),
        (edited("    T: Tower\n", "")[0], "lacks the symbol 'T'"),
        (hero_file(*["A(0.)"] * 101), "101 vectors, over the limit of 100"),
        (TEXT + "#" * 256 * 1024, "rules.yml: error: the file is larger than the limit of 256 KiB"),
        (alias_bomb(), "once its aliases are expanded"),
        ("Pieces: &again [*again]\n", "nested more than"),
    ],
    ids=range(8),
)
def test_a_file_that_is_wrong_as_a_whole(text, words):
    with pytest.raises(InputError, match=re.escape(words)):
        game_from(text)


UNCOMMENTED = re.sub(r"(?m)^ *(#.*)?\n", "", TEXT)
SCRAPS = [*"()[]{}<>*&!%$@.,:'\"#-+x0OATC9 \t\n|?\\é\x85\x07", "", "", "- ", "[x=9]", "no-"]


@settings(max_examples=120)
@given(st.randoms(use_true_random=True))
def test_a_mutated_file_gives_a_located_error_or_a_game(chance):
    lines = UNCOMMENTED.split("\n")
    for _ in range(chance.choice([1, 1, 2, 3])):
        row = chance.randrange(len(lines))
        at = chance.randint(0, len(lines[row]))
        changed = lines[row][:at] + chance.choice(SCRAPS) + lines[row][at + chance.randrange(3) :]
        lines[row] = chance.choice([changed] * 4 + ["", chance.choice(lines)])
    try:
        game = game_from("\n".join(lines))
    except InputError as error:
        assert error.file == "rules.yml"
        assert error.line or "section" in error.message
        return
    state = game.start(2, 0, CROWD)
    state.census()
    assert notes(game)
    state.play(state.greedy_move(0, chance))
    assert state.picture().legend and game.vocabulary().landmarks


def test_words_that_yaml_gives_a_meaning_stay_as_typed():
    text = hero_file('"on&1.50":FF(0.)').replace("X: Hero", "X: No").replace("Hero:", "No:")
    text += "rule-descriptions: {on: null, 1.50: }\nDefault Formats: {Moves: {[]: ' {T O} '}}\n"
    state = game_from(text, rules="on,1.50").start(2, 0, f"{CASTLES},f6=X w A 1")
    assert [state.explain(move).description for move in state.moves()] == [" No "]


def test_a_file_may_state_its_version():
    assert game_from(f"version: 1\n{TEXT}").warnings == []
    with pytest.raises(InputError, match=r":1: error: .* version 1 only"):
        game_from(f"version: 2\n{TEXT}")


def test_a_miscased_file_is_still_taken_for_hexwar(tmp_path):
    text = TEXT.replace("Directions:", "directions:").replace("Symbols:", "symbols:")
    (tmp_path / "my.yml").write_text(text)
    with pytest.raises(InputError, match="did you mean 'Directions'"):
        find_game("my.yml", base=tmp_path)
