"""Every condition, with every operator, on each side of its boundary, in each game.

A case gives the counts that the condition sees, worked out from the position. It must hold
exactly when one of them passes the comparison. No counts means that it never holds.
"""

import json
import operator
from random import Random

import pytest

from referee.engine.games.squadron.plays import Played
from referee.engine.games.squadron.strategy import GreedyPlay
from referee.engine.triggers.builtins import BUILTINS
from tests.engine.triggers.harness import HOMESTEAD, Table, watching

OPERATORS = {
    "==": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
QUEEN_RAID = "e2e4 d7d5 e4d5 d8d5 b1c3 d5e5 f1e2 e5e2"
TOWERS = "b2=c,c2=F,d8=T,e5=f,e8=i,e9=I,f6=T,g6=I,g7=F,j10=C w A 12"


def cards(name, tags="123"):
    return [f"{name} #{tag}" for tag in tags]


def dogfight(text, hand=("Bell P-39D #1", "Short Stirling #1")):
    """Seat 0 draws a card, shoots down seat 1's Heinkels, lays down Wellingtons, returns a card."""
    position = {
        "hands": [
            [*cards("I-16"), *cards("Vickers Wellington"), *hand],
            cards("KEEPEM", "12345"),
            cards("Nakajima 97"),
        ],
        "deck": ["Mitsubishi 96 #1", "Mitsubishi 98 #1"],
        "table": [[1, "laid", cards("Heinkel He 111")], [2, "laid", cards("Hawker Hurricane")]],
        "scores": [40, 25, 0],
    }
    table = Table(text, "squadron", json.dumps(position), seats=3)
    view = table.state.battle.situation()
    finish = GreedyPlay(Random(1)).finish([*view.hand, view.deck_top], view)
    table.state.apply(Played(None, (), finish))
    return table.wait(1)


def board(game, position=None, moves="", seats=2):
    return lambda text: Table(text, game, position, seats).play(moves)


STAGES = {
    "raid": board("chess", None, QUEEN_RAID),
    "raid avenged": board("chess", None, f"{QUEEN_RAID} g1e2"),
    "promotion": board("chess", "r3k3/1P6/8/8/8/8/8/1Q2K3 w - - 0 1", "b7a8q"),
    "promoted": board("chess", "7k/1P6/1K6/Q7/8/8/7p/8 w - - 0 1", "b7b8r h8h7 b6b7 h7g6 a5a7"),
    "promoted and taken": board("chess", "r6k/1P6/8/8/8/8/8/7K w - - 0 1", "b7b8q a8b8"),
    "in passing": board("chess", None, "e2e4 a7a6 e4e5 d7d5 e5d6"),
    "cylinder": board("chess/cylinder"),
    "doubles": board("chess/doubles", None, "e2e4 d7d5 e4d5", seats=4),
    "garrison": board("hexwar", TOWERS, "g6:f6=G,g6=0"),
    "wound": board("hexwar", TOWERS, "e9:e7=I,e8=f,e9=0"),
    "siege": board("hexwar", TOWERS, "c2:b2=c1,c2=0"),
    "dogfight": dogfight,
    "valley": board(HOMESTEAD, "2,20,10,0 4,15,30,0 0", "work work build left"),
}

# The comparison goes where the ? is. Seat 0 is the one that asks.
CASES = {
    "raid": {
        "if-unit 'this ? 'all": [14],
        "if-unit 1 ? 'units": [15],
        "if-unit 'this ? 'unit-bishop": [1],
        "if-unit 'this ? 'building": [0],
        "if-unit 'this ? 'any": [7, 2, 1],
        "if-unit 'any ? 'all": [14, 15],
        "if-unit-most 1 ? 'unit-bishop": [2],
        "if-unit-most 0 ? 'all": [],
        "if-unit-most 1 ? 'unit-pawn": [],
        "if-unit-most 1 ? 'any": [2],
        "if-unit-least 0 ? 'all": [14],
        "if-unit-least 0 ? 'unit-pawn": [],
        "if-resource 0 ? 'material": [35],
        "if-resource 1 ? 'checks": [2],
        "if-resource 1 ? 'all": [40],
        "if-resource 1 ? 'any": [38, 2],
        "if-resource 1 ? 'gold": [0],
        "if-resource-most 'any ? 'material": [38],
        "if-resource-most 0 ? 'gold": [],
        "if-resource-least 0 ? 'checks": [0],
        "if-resource-least 1 ? 'checks": [],
        "if-score 0 ?": [1],
        "if-score 1 ?": [4],
        "if-kills 1 ?": [2],
        "if-kills 1 ? 'unit-bishop": [1],
        "if-kills 0 ? 'unit-bishop": [0],
        "if-kills-most 1 ?": [2],
        "if-kills-most 0 ? 'all": [],
        "if-kills-least 0 ? 'all": [1],
        "if-kills-least 0 ? 'unit-pawn": [],
        "if-deaths 0 ?": [2],
        "if-deaths 1 ? 'unit-pawn": [1],
        "if-near 0 ? 'all '(4 1)": [4],
        "if-near 0 ? 'any '(4 1)": [4],
        "if-near 1 ? 'all '(4 1)": [1],
        "if-near 0 ? 'unit-pawn '(0 0)": [2],
        "if-near 0 ? 'all '(2 2 0 1)": [4],
        "if-near 0 ? 'all '(2 2 2 2)": [1],
        "if-near-most 0 ? 'all '(4 1)": [4],
        "if-near-most 0 ? 'all '(0 0 0 7)": [],
        "if-near-least 1 ? 'all '(4 1)": [1],
        "if-near-least 0 ? 'all '(4 1)": [],
        "if-near-unit 1 ? 'all 'unit-king": [3, 1],
        "if-near-unit 1 ? 'unit-queen 'unit-queen": [0, 1],
        "if-near-unit 0 ? 'all '(4 1)": [4],
        "if-near-unit-most 0 ? 'all 'unit-queen": [4],
        "if-near-unit-most 0 ? 'all 'unit-king": [],
        "if-near-unit-most 0 ? 'all '(4 1)": [4],
        "if-near-unit-least 1 ? 'all 'unit-queen": [1],
        "if-near-unit-least 0 ? 'all 'unit-queen": [],
        "if-near-unit-least 1 ? 'all '(4 1)": [1],
        "if-rescued-near-unit 0 ? 'all 'unit-king": [0],
        "if-opponents 'this ?": [1],
        "if-elapsed ?": [8],
        "if-timer ?": [8],
    },
    "raid avenged": {
        "if-unit 1 ? 'any": [7, 2, 1, 0],
        "if-kills-most 'any ?": [],
        "if-score 0 ?": [10],
    },
    "promotion": {
        "if-kills 0 ? 'unit-rook": [1],
        "if-deaths 0 ?": [0],
        "if-unit 0 ? 'unit-queen": [2],
        "if-resource 0 ? 'checks": [1],
        "if-near-unit 0 ? 'all 'unit-rook": [],
        "if-near-unit-least 'any ? 'all 'unit-rook": [],
    },
    "promoted": {
        "if-near-unit 0 ? 'all 'unit-king": [2, 0],
        "if-rescued-near-unit 0 ? 'all 'unit-king": [1, 0],
        "if-rescued-near-unit 0 ? 'unit-queen 'unit-king": [0],
    },
    "promoted and taken": {"if-kills 1 ? 'unit-queen": [1], "if-deaths 0 ? 'unit-pawn": [0]},
    "in passing": {"if-deaths 1 ? 'unit-pawn": [1], "if-near 1 ? 'all '(3 4 3 4)": [0]},
    "cylinder": {"if-near 0 ? 'all '(0 0)": [6]},
    "doubles": {"if-opponents 2 ?": [2], "if-kills 2 ?": [1], "if-kills-most 0 ?": [1]},
    "garrison": {
        "if-unit 0 ? 'all": [5],
        "if-unit 0 ? 'units": [3],
        "if-unit 0 ? 'buildings": [2],
        "if-unit 'any ? 'unit-tower": [0],
        "if-unit 0 ? 'any": [2, 1, 0],
        "if-unit-most 0 ? 'building": [2],
        "if-unit-most 0 ? 'unit-castle": [],
        "if-unit-least 1 ? 'all": [3],
        "if-deaths 0 ?": [0],
        "if-near 0 ? 'all '(0 0)": [2],
        "if-near 1 ? 'all '(-5 -5 5 5)": [3],
        "if-near-most 0 ? 'all '(0 0)": [2],
        "if-near-most 0 ? 'units '(0 0)": [],
        "if-near-least 1 ? 'all '(0 0)": [1],
        "if-near-unit 0 ? 'unit-infantry 'unit-tower": [1],
        "if-near-unit 0 ? 'all 'unit-garrison": [1],
        "if-near-unit 1 ? 'unit-infantry 'building": [0, 1],
        "if-near-unit 1 ? 'all 'unit-cavalry": [],
        "if-near-unit-most 0 ? 'all 'unit-castle": [1],
        "if-near-unit-most 0 ? 'all 'unit-tower": [],
        "if-near-unit-least 1 ? 'all 'unit-castle": [0],
        "if-rescued-near-unit 0 ? 'all 'unit-footsoldier": [1, 0],
        "if-rescued-near-unit 0 ? 'all 'unit-tower": [0],
        "if-opponents 1 ?": [1],
        "if-elapsed ?": [1],
        "if-timer ?": [1],
    },
    "wound": {"if-kills 0 ?": [0], "if-unit 1 ? 'unit-footsoldier": [2]},
    "siege": {
        "if-resource 1 ? 'hit-points": [1],
        "if-resource-most 0 ? 'hit-points": [2],
        "if-resource-least 1 ? 'any": [1],
        "if-resource-least 0 ? 'all": [],
        "if-score 1 ?": [1],
        "if-kills 1 ? 'unit-footsoldier": [1],
        "if-kills 0 ?": [0],
        "if-kills-most 1 ?": [1],
        "if-kills-least 0 ?": [0],
        "if-deaths 0 ? 'units": [1],
        "if-deaths 0 ? 'building": [0],
    },
    "dogfight": {
        "if-unit 0 ? 'unit-fighter": [1],
        "if-unit 0 ? 'unit-bomber": [1],
        "if-unit 1 ? 'unit-bomber": [0],
        "if-unit 0 ? 'unit-card": [2],
        "if-unit 0 ? 'all": [4],
        "if-unit-most 1 ? 'all": [5],
        "if-unit-most 0 ? 'unit-fighter": [],
        "if-unit-least 1 ? 'unit-fighter": [0],
        "if-unit-least 0 ? 'all": [],
        "if-resource 'any ? 'cards": [2, 5, 3],
        "if-resource-most 1 ? 'cards": [5],
        "if-resource-most 2 ? 'cards": [],
        "if-resource-least 0 ? 'cards": [2],
        "if-resource-least 2 ? 'cards": [],
        "if-score 0 ?": [40],
        "if-kills 0 ? 'unit-bomber": [1],
        "if-kills-most 0 ?": [1],
        "if-kills-least 1 ?": [],
        "if-deaths 1 ?": [1],
        "if-deaths 2 ?": [0],
        "if-opponents 0 ?": [2],
        "if-elapsed ?": [1],
        "if-timer ?": [1],
    },
    "valley": {
        "if-resource 0 ? 'gold": [15],
        "if-resource 1 ? 'wood": [35],
        "if-resource 1 ? 'all": [50],
        "if-resource 1 ? 'any": [15, 35],
        "if-resource 1 ? 'oil": [0],
        "if-resource-most 1 ? 'wood": [35],
        "if-resource-most 1 ? 'gold": [],
        "if-resource-most 1 ? 'any": [35],
        "if-resource-least 0 ? 'all": [15],
        "if-unit 0 ? 'building": [1],
        "if-unit 0 ? 'any": [1],
        "if-near-unit 0 ? 'unit-peasant 'unit-mine": [1],
        "if-near-unit 1 ? 'unit-peasant 'unit-forest": [0],
        "if-score 0 ?": [1],
        "if-kills 0 ?": [0],
    },
}


def assert_counts(stage, condition, counts, quantifier=any):
    quantities = {0, 1, *(count + step for count in counts for step in (-1, 0, 1))} - {-1}
    comparisons = {f"'{name} {q}": (op, q) for name, op in OPERATORS.items() for q in quantities}
    table = stage(
        "(action-start-timer)"
        + "".join(watching(f"({condition.replace('?', text)})", text) for text in comparisons)
    )
    held = {event.text for event in table.cycles[-1].events if event.seat == 0}
    assert held == {
        text
        for text, (compare, quantity) in comparisons.items()
        if quantifier(compare(count, quantity) for count in counts)
    }


@pytest.mark.parametrize(("stage", "condition"), [(s, c) for s in CASES for c in CASES[s]])
def test_boundaries(stage, condition):
    assert_counts(STAGES[stage], condition, CASES[stage][condition])


@pytest.mark.parametrize(
    ("stages", "meaningless"),
    [(["raid"], None), (["garrison", "siege"], None), (["dogfight"], "near")],
)
def test_the_cases_cover_every_condition_in_each_game(stages, meaningless):
    covered = {condition.split()[0] for stage in stages for condition in CASES[stage]}
    conditions = {name for name in BUILTINS if name.startswith("if-")}
    assert covered == {name for name in conditions if meaningless not in name.split("-")}


def test_all_players_means_each_of_them_and_not_their_sum():
    assert_counts(dogfight, "if-resource 'all ? 'cards", [2, 5, 3], all)


def test_seats_that_have_left_are_no_rivals_and_no_part_of_any_or_all():
    def without_seat_1(text):
        table = dogfight(text)
        table.state.remove(1)
        table.playing.remove(1)
        return table.wait(1)

    assert_counts(without_seat_1, "if-opponents 0 ?", [1])
    assert_counts(without_seat_1, "if-score 'any ?", [40, 0])
    assert_counts(without_seat_1, "if-deaths 'all ?", [0, 0], all)
    assert_counts(without_seat_1, "if-kills-least 2 ?", [0])


def test_a_new_battle_clears_the_table_and_keeps_the_kills():
    def going_out(text):
        return dogfight(text, hand=())

    assert_counts(going_out, "if-unit 0 ? 'any", [0, 7])
    assert_counts(going_out, "if-kills 0 ?", [1])
    assert_counts(going_out, "if-score 0 ?", [40 + 15 + 30 + 30])


def test_an_unset_timer_satisfies_nothing():
    assert not Table("".join(watching(f"(if-timer '{name} 0)") for name in OPERATORS)).said()


@pytest.mark.parametrize(("name", "seat"), [("if-kills", 1), ("if-deaths", 0)])
def test_a_unit_without_a_quantity_is_compared_with_one(name, seat):
    table = STAGES["raid"](watching(f"({name} {seat} '== 'unit-bishop)"))
    assert table.said() == [(8, "yes")]
