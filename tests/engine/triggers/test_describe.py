import pytest

from referee.engine.triggers.builtins import BUILTINS, GameFunction
from referee.engine.triggers.describe import describe
from tests.engine.triggers.harness import check


def texts(program):
    return [entry.text for entry in describe(check(program))]


CONDITIONS = {
    "(if-unit 'any '== 0 'unit-queen)": "some seat has no queens",
    "(if-unit-least 1 '< 3 'building)": "has fewer than 3 buildings (fewer than any opponent)",
    "(if-unit 'all '!= 1 'any)": "every seat has other than 1 unit of some one type",
    "(if-resource-most 'this '> 9 'gold)": "has more than 9 gold (more than any opponent)",
    "(if-resource 0 '<= 5 'all)": "seat 0 has at most 5 resources in total",
    "(if-score 0 '< 5)": "seat 0 has a score of less than 5",
    "(if-kills 0 '>= 2)": "seat 0 has destroyed at least 2 units of any kind",
    "(if-deaths 0 '>= 'unit-rook)": "seat 0 has lost at least 1 rook",
    "(if-near 0 '= 2 'unit-cavalry '(4 3))": "seat 0 has exactly 2 cavalry on or next to (4 3)",
    "(if-near-unit 0 '> 1 'unit-pawn '(0 1 2 3))": "pawn in the area from (0 1) to (2 3)",
    "(if-rescued-near-unit 0 '>= 1 'unit-queen 'unit-king)": "1 rescued queen next to any one king",
    "(if-opponents 0 '== 1)": "seat 0 has exactly 1 opponent left",
    "(if-elapsed '>= (* 2 (+ n 1)))": "at least (2 times (n + 1)) plies have been played",
    "(if-timer '== limit)": "this seat's timer is 30",
    "(and (= (this-player) 0) (or n (not (< n 2))))": (
        "this is seat 0 and (n is true or not (n is less than 2))"
    ),
}


@pytest.mark.parametrize("condition", CONDITIONS)
def test_conditions(condition):
    (text,) = texts(
        f"(define limit 30) (define n 0) (define (unused) (set! n 1))"
        f"(add-trigger (lambda () {condition}) action-victory)"
    )
    assert text.startswith("The first time that ")
    assert text.endswith(f"{CONDITIONS[condition]}: this seat wins.")


@pytest.mark.parametrize(
    "name", [name for name in BUILTINS if isinstance(BUILTINS[name], GameFunction)]
)
def test_every_built_in_has_words_even_for_arguments_known_only_in_play(name):
    for count in {BUILTINS[name].fewest, BUILTINS[name].most}:
        call = f"({name} {'(+ 1 2) ' * count})"
        (text,) = texts(f"(add-trigger (lambda () {call}) action-draw)")
        assert name not in text
        assert text.count("1 + 2") == count


def test_whether_a_trigger_repeats():
    assert texts(
        "(define n 0)"
        "(add-trigger '(#t) (lambda () (set! n (+ n 1)) #t))"
        "(add-trigger '((> n 2)) (lambda () (if (< n 9) #t (action-defeat))))"
    ) == [
        "In every cycle in which triggers are checked: set n to n + 1.",
        "When n is more than 2: if n is less than 9, do nothing; otherwise this seat loses. "
        "It repeats as long as its action gives #t.",
    ]


def test_helpers_are_written_out_for_each_use():
    assert texts(
        "(define (goal seat points)"
        "  (if (= (this-player) seat)"
        "      (add-trigger (lambda () (if-score 'this '>= points)) '((action-victory)))))"
        "(goal 0 10) (goal 1 20)"
    ) == [
        f"The first time that this seat has a score of at least {points}: this seat wins. "
        f"Added only if this is seat {seat}."
        for seat, points in ((0, 10), (1, 20))
    ]


def test_triggers_that_add_triggers_and_those_that_nothing_adds():
    assert texts(
        "(define (never) (add-trigger '((if-timer '> 1)) action-defeat))\n"
        "(add-trigger '((if-timer '> 2)) (lambda ()\n"
        "  (add-trigger '((if-timer '> 3)) action-draw)))\n"
        '(play-file "horn.wav")'
    ) == [
        "The first time that this seat's timer is more than 1: this seat loses. "
        "Added only if the code around it runs.",
        "The first time that this seat's timer is more than 2: add the trigger on line 3.",
        "The first time that this seat's timer is more than 3: the match is drawn. "
        "Added only once the trigger on line 2 fires.",
        'At the start: play the sound "horn.wav".',
    ]


def test_recursion_is_quoted_as_code():
    (text,) = texts("(define (spin) (spin)) (add-trigger spin action-draw)")
    assert "`spin`" in text
