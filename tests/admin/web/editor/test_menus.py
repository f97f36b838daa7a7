"""What the menus offer, and that whatever they make reads back."""

from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.admin.web.editor.changes import SetRule
from referee.admin.web.editor.menus import menus_for
from referee.admin.web.editor.review import review
from referee.admin.web.editor.rules import Command, Rule, read_rule
from referee.admin.web.replay.places import board_of
from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from referee.engine.triggers.builtins import BUILTINS, GameFunction
from tests.support import ROOT

HOMESTEAD = str(ROOT / "examples" / "scenarios" / "homestead.py")
GAMES = ["squadron", "hexwar", "chess/duck", "othello", "tron", "dilemma", "2048", HOMESTEAD]
TYPED = {"QUANTITY", "SECONDS", "TEXT", "LOCATION"}


def test_the_menus_hold_every_condition_and_action_with_all_its_arguments():
    menus = menus_for(None, None)
    entries = [*menus["conditions"], *menus["actions"]]
    language = [name for name, each in BUILTINS.items() if isinstance(each, GameFunction)]
    assert sorted(entry["name"] for entry in entries) == sorted(language)
    for entry in entries:
        assert entry["sentence"].count("{}") == len(entry["parameters"])
        assert set(entry["parameters"]) <= {*menus["choices"], *TYPED}


def rules_for(game):
    board = board_of(game)
    menus = menus_for(game, board)
    values = {name: st.sampled_from([v for v, _ in c]) for name, c in menus["choices"].items()}
    values["QUANTITY"] = values["SECONDS"] = st.integers(0, 10**18 - 1).map(str)
    values["TEXT"] = st.text("ab \"\\\n\t;()'é𝄞", max_size=8)
    if board:
        cell = st.sampled_from([f"{x} {y}" for x, y in board.names])
        values["LOCATION"] = st.lists(cell, min_size=1, max_size=2).map(" ".join)
        values["UNIT-OR-LOCATION"] |= values["LOCATION"]

    def commands(entries, negated):
        def one(entry):
            arguments = st.tuples(*(values[each] for each in entry["parameters"])).map(list)
            return st.builds(Command, st.just(entry["name"]), arguments, negated)

        return st.one_of([one(entry) for entry in entries if not entry["refusal"]])

    action = commands(menus["actions"], st.just(False))
    group = st.lists(commands(menus["conditions"], st.booleans()), max_size=3)
    groups, actions = st.lists(group, min_size=1, max_size=3), st.lists(action, max_size=3)
    trigger = st.builds(Rule, groups, actions, st.booleans())
    return trigger | action.map(lambda only: Rule([], [only]))


@pytest.mark.parametrize("name", GAMES, ids=lambda name: name[-12:])
def test_any_trigger_from_the_menus_is_valid_and_reads_back_into_the_same_menus(name):
    game = find_game(name)

    @settings(max_examples=30)
    @given(rules_for(game))
    def check(rule):
        (block,) = review(SetRule("rule", rule).apply(""), game)["blocks"]
        assert (block["rule"], block["error"], len(block["readings"])) == (asdict(rule), None, 1)

    check()


@pytest.mark.parametrize(
    ("condition", "arguments"),
    [
        ("(if-kills 'this '= 2)", ["this", "==", "2", "all"]),
        ("(if-deaths 1 '> 'building)", ["1", ">", "1", "buildings"]),
        ("(not (not (if-near (quote any) '< '4 'all '(-1 2))))", ["any", "<", "4", "all", "-1 2"]),
    ],
)
def test_other_spellings_fill_the_same_menus(condition, arguments):
    rule = read_rule(f"(add-trigger '({condition}) (lambda () (action-draw) #f))")
    ((command,),) = rule.groups
    assert (command.arguments, command.negated, rule.repeats) == (arguments, False, False)


@pytest.mark.parametrize(
    "text",
    [
        "(add-trigger (lambda () (if-elapsed '> limit)) (lambda () (action-draw)))",
        "(add-trigger (lambda () (and #t (or #t #f))) (lambda () (action-draw)))",
        "(add-trigger (lambda () (this-player)) (lambda () (action-draw)))",
        "(add-trigger (lambda () #t) (lambda () #t (action-draw)))",
        "(add-trigger (lambda () #f #t) (lambda () (action-draw)))",
        "(action-draw) (define (action-draw) (action-victory))",
        "(add-message 'word)",
    ],
)
def test_what_the_menus_would_misstate_stays_code(text):
    assert not any(block["rule"] for block in review(text, None)["blocks"])


@pytest.mark.parametrize(
    "command",
    [Command("add-message", ["\x07"]), Command("action-set-timer", ["1) (x", "0"]), Command("x")],
)
def test_a_value_that_would_not_read_back_is_refused(command):
    with pytest.raises(InputError, match="cannot hold"):
        SetRule("rule", Rule([], [command])).apply("")


def test_each_block_has_its_own_error_and_the_rest_keep_their_readings():
    text = """(define n 2) (add-trigger '((if-unit 'this '> 0 'unit-pwn)) '((action-draw)))
(add-trigger '((if-near 0 '> 0 'all '(3 3 4 4))) '((action-draw)))
(add-message (oops)"""
    blocks = review(text, find_game("chess"))["blocks"]
    places = [each["error"] and (each["error"]["line"], each["error"]["column"]) for each in blocks]
    assert places == [None, (1, text.index("'unit-pwn") + 1), None, (3, 1)]
    assert "in the area from d4 to e5" in blocks[2]["readings"][0]


@pytest.mark.parametrize(
    ("name", "place", "cell"),
    [
        ("chess", (4, 3), "e4"),
        ("chess/glinski", (5, 10), "f11"),
        ("chess/fourplayer", (3, 0), "d1"),
        ("hexwar", (1, -2), "g4"),
        ("othello", (2, 0), "c1"),
        ("tron", (1, 0), "b1"),
        ("2048", (3, 1), "d2"),
        (HOMESTEAD, (5, 1), "5,1"),
    ],
    ids=range(8),
)
def test_a_place_is_paired_with_its_cell(name, place, cell):
    assert board_of(find_game(name)).names[place] == cell


def test_an_operators_picture_is_paired_by_where_its_pieces_stand(tmp_path):
    drawn = """
from referee import Cell, Picture, Piece

def picture(self, seat=None):
    cells = [Cell(f"{'abcdefg'[x]}{y}", x, 2 - y) for y in (2, 1, 0) for x in range(7)]
    units = self.census().board().items()
    return Picture(cells, [Piece(f"{'abcdefg'[x]}{y}", "P", u.kind, u.side) for (x, y), u in units])

Valley.picture = picture
"""
    (tmp_path / "drawn.py").write_text((ROOT / HOMESTEAD).read_text() + drawn)
    names = board_of(find_game(str(tmp_path / "drawn.py"))).names
    assert (names[0, 0], names[5, 2]) == ("a0", "f2")
