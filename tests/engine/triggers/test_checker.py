import pytest

from referee.engine.files.errors import InputError
from tests.engine.triggers.harness import HOMESTEAD, check

# In each case, ^ stands just before the place that the error must point at.
WITHOUT_A_GAME = {
    "^(add-message\n  (+ 1 2)": "never closed",
    '(add-message ^"oops)\n(action-draw)': "string is never closed",
    "(action-draw)^)": "closes nothing",
    '(add-message "a\nb^\\t")': "unknown escape \\t",
    '(add-message "^\x1b[2J")': "control character \\x1b",
    "(if-score 0 '> 'one^')": "nothing follows",
    "(if-score ^’this '> 1)": "plain apostrophe",
    "(add-message ^“hello”)": "plain double quote",
    "(if-near 0 '> 0 'all '(1^, 2))": "separate items with spaces",
    "(let (^[a 1]) a)": "round brackets",
    "^# a comment": "; for a comment",
    "(if-elapsed '> ^1.5)": "not a whole number",
    "^9223372036854775808": "64-bit",
    "^" + "9" * 9000: "64-bit",
    "(^action-\u200bdraw)": "invisible character",
    "(lambda (a ^. b) a)": "unexpected dot",
    "^()": "not an expression",
    "(lambda () (^action-victroy))": "did you mean 'action-victory'?",
    "(^Action-Victory)": "did you mean 'action-victory'?",
    "(define count 0) (set! ^cuont 1)": "did you mean 'count'?",
    "(^action-wait 3)": "unbound name 'action-wait'",
    "(^action-set-switch 1 #t)": "unbound name",
    "(^if-deaths-most 0 '> 1)": "unbound name",
    "(^eval 1)": "unbound name",
    "(let ((a 1) (b ^a)) b)": "unbound name 'a'",
    "(let ((a 1)) a) ^a": "unbound name 'a'",
    "(if-score ^this '> 1)": "needs an apostrophe: 'this",
    "(if-score 0 ^>= 1)": "write '>=",
    "(if-score ^this-player '> 1)": "write (this-player)",
    "(if-near 0 '> 0 'all ^(4 3))": "write '(4 3)",
    "^(if-unit 'this '> 1)": "takes 4 arguments, not 3: (if-unit PLAYER OPERATOR QUANTITY UNIT)",
    "^(if-kills 'this '>)": "takes 3 or 4 arguments, not 2",
    "^(action-victory 0)": "takes 0 arguments, not 1",
    "^(-)": "takes at least 1 argument, not 0",
    "(if-score ^17 '> 1)": "no player 17",
    "(if-score ^-1 '> 1)": "no player -1",
    "(if-score ^#t '> 1)": "expected a player",
    "(if-score ^'thsi '> 1)": "did you mean 'this'?",
    "(if-score (this-player) ^'=> 1)": "unknown operator '=>",
    '(if-score 0 ^">" 1)': "expected a quoted operator",
    "(if-score 0 '> ^-1)": "expected a quantity",
    "(if-kills 0 '> ^-1)": "expected a quantity",
    "(if-unit 0 '> 1 ^'pawn)": "did you mean 'unit-pawn'?",
    "(if-unit 0 '> 1 ^3)": "expected a unit",
    "(if-near 0 '> 0 'all ^'(1 2 3))": "expected a location",
    "(if-near 0 '> 0 'all ^'(1 a))": "expected a location",
    "(if-near-unit 0 '> 0 'all ^'(1))": "expected a location",
    "(if-rescued-near-unit 0 '> 0 'all ^'(1 2))": "expected a unit",
    "(action-set-timer 3 ^2)": "1 to count up",
    "(add-message ^'hello)": "expected a string",
    "(add-trigger ^(if-elapsed '> 1) action-draw)": "write (lambda () (if-elapsed '> 1))",
    "(add-trigger '(#t) ^'(action-draw))": "'((action-draw))",
    "(add-trigger '(#t) ^'())": "empty",
    "(add-trigger '(#t) '((^action-drew)))": "did you mean 'action-draw'?",
    "(add-trigger ^(lambda (a) a) action-draw)": "no parameters",
    "(add-trigger ^if-timer action-draw)": "takes 2 arguments, not 0",
    "^(if 1)": "bad if",
    "^(lambda ())": "bad lambda",
    "(lambda ^a a)": "bad lambda",
    "(lambda (a ^a) a)": "named twice",
    "(let ((a 1) (^a 2)) a)": "named twice",
    "(let (^a) 1)": "bad let",
    "(cond ^(else 1) (2 3))": "bad cond",
    "^(define a 1 2)": "bad define",
    "(define ^3 1)": "expected a name",
    "(define (^if) 1)": "keyword",
    "(if 1 ^(define a 1))": "top level or directly in a body",
    "(set! ^min 1)": "built in",
    "(+ ^if)": "belongs first in brackets",
}
IN_HOMESTEAD = {
    "(if-score ^2 '> 1)": "seats are numbered 0 to 1",
    "(if-unit 0 '> 1 ^'unit-pesant)": "did you mean 'unit-peasant'?",
    "(if-near-unit 0 '> 1 'all ^'unit-tower)": "unknown unit",
    "(if-resource 0 '> 1 ^'mana)": "choose from: gold, wood",
    "(if-near 0 '> 0 'all ^'(7 0))": "x runs from 0 to 6 and y from 0 to 2",
    "(if-near 0 '> 0 'all ^'(0 -1 2 2))": "off the board",
    "^(if-rescued-near-unit 0 '> 0 'all 'all)": "no unit is ever rescued",
}


def assert_refused(marked, message, game=None):
    before = marked[: marked.index("^")].split("\n")
    with pytest.raises(InputError) as refusal:
        check(marked.replace("^", ""), game)
    assert str(refusal.value).startswith(f"test.scm:{len(before)}:{len(before[-1]) + 1}: error: ")
    assert message in str(refusal.value)


@pytest.mark.parametrize("marked", WITHOUT_A_GAME, ids=lambda text: ascii(text[:40]))
def test_errors_need_no_game(marked):
    assert_refused(marked, WITHOUT_A_GAME[marked])


@pytest.mark.parametrize("marked", IN_HOMESTEAD)
def test_errors_that_only_a_game_shows_even_in_code_that_never_runs(marked):
    check(marked.replace("^", ""))
    assert_refused(f"(define (unused)\n{marked})", IN_HOMESTEAD[marked], HOMESTEAD)


@pytest.mark.parametrize(
    ("game", "marked", "message"),
    [
        ("squadron", "^(if-near 0 '> 0 'all '(0 0))", "no places"),
        ("squadron", "^(if-near-least 0 '> 0 'all '(0 0))", "no places"),
        ("squadron", "^(if-near-unit 0 '> 0 'all 'all)", "no places"),
        ("squadron", "^(if-near-unit-most 0 '> 0 'all 'all)", "no places"),
        ("squadron", "^(if-rescued-near-unit 0 '> 0 'all 'all)", "no places"),
        ("hexwar", "(if-near 0 '> 0 'all ^'(5 -5))", "no cell at '(5 -5)"),
        ("hexwar", "(if-near 0 '> 0 'all ^'(4 -4 5 -5))", "no cell"),
        ("chess", "(if-near 0 '> 0 'all ^'(8 0))", "off the board"),
        ("chess", "(if-unit 0 '> 0 ^'unit-cavalry)", "unknown unit"),
    ],
)
def test_words_that_a_game_lacks(game, marked, message):
    assert_refused(marked, message, game)


def test_seats_are_those_of_the_match():
    check("(if-score 16 '> 1)")
    check("(if-score 2 '> 1)", "squadron")
    with pytest.raises(InputError, match="no player 2"):
        check("(if-score 2 '> 1)", "squadron", seats=2)
