import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.engine.files.errors import RefereeError
from tests.engine.triggers.harness import Table, holds, watching

VALUES = {
    "(+)": "0",
    "(+ 1 2 3)": "6",
    "(- 5)": "-5",
    "(- 10 1 2)": "7",
    "(*)": "1",
    "(* 2 -3 4)": "-24",
    "(quotient 7 2)": "3",
    "(quotient -7 2)": "-3",
    "(modulo -7 2)": "1",
    "(modulo 7 -2)": "-1",
    "(min 3 1 2)": "1",
    "(max 1 3 2)": "3",
    "(+ '4 +004)": "8",
    "(+ 9223372036854775806 1)": "9223372036854775807",
    "(< 1 2 3)": "#t",
    "(< 1 3 2)": "#f",
    "(< 2 2)": "#f",
    "(<= 2 2)": "#t",
    "(> 2 2)": "#f",
    "(>= 2 2 1)": "#t",
    "(= 2 2 3)": "#f",
    "(not 0)": "#f",
    "(not #f)": "#t",
    "(eq? 1 #t)": "#f",
    "(eq? 'a (quote a))": "#t",
    '(eq? \'a "a")': "#f",
    "(eq? '() '())": "#t",
    "(eq? '(1) '(1))": "#f",
    "(let ((a '(1))) (eq? a a))": "#t",
    "(if 0 1 2)": "1",
    "(if '() 1 2)": "1",
    '(if "" 1 2)': "1",
    "(if #f 1 2)": "2",
    "(if #f 1)": "#f",
    "(cond (#f 1) (2) (else 3))": "2",
    "(cond (#f 1) (else 2 3))": "3",
    "(cond (#f 1))": "#f",
    "(and)": "#t",
    "(and 1 0)": "0",
    "(and #f (quotient 1 0))": "#f",
    "(or)": "#f",
    "(or #f 0 (quotient 1 0))": "0",
    "(begin 1 2)": "2",
    "(let ((a 1)) (let ((a 2) (b a)) b))": "1",
    "(let ((a 1)) (let* ((a 2) (b a)) b))": "2",
    "(let* ((a 1) (f (lambda () a)) (a 2)) (f))": "1",
    "(let ((a 1)) (let ((a 2)) (set! a 3)) a)": "1",
    "(let ((a 1)) (define (f) a) (let ((a 2)) (f)))": "1",
    "(let ((max 3)) max)": "3",
    "((if #t + *) 2 3)": "5",
    "(((lambda (a) (lambda (b) (- a b))) 5) 3)": "2",
    "(let ((test if-elapsed) (n 0)) (test '== n))": "#t",
    "(let () (define (ev n) (or (= n 0) (od (- n 1)))) (define (od n) (and (> n 0) (ev (- n 1))))"
    " (ev 11))": "#f",
    "(let ((new (lambda () (define n 0) (lambda () (set! n (+ n 1)) n))))"
    " (let ((a (new)) (b (new))) (a) (a) (b) (a)))": "3",
    "(let () (begin (define a 1) (define a (+ a 1))) a)": "2",
    "(let ((a 1)) (eq? #t (set! a #t)))": "#f",
}


@pytest.mark.parametrize("expression", VALUES)
def test_values(expression):
    assert holds(f"(eq? {expression} {VALUES[expression]})")
    assert not holds(f"(eq? {expression} 'other)")


TESTS = st.recursive(
    st.sampled_from(["(if-elapsed '== 0)", "(if-elapsed '> 0)", "(= (this-player) 1)", "0"]),
    lambda parts: (
        parts.map("(not {})".format)
        | st.builds(
            lambda word, some: f"({word} {' '.join(some)})",
            st.sampled_from(["and", "or"]),
            st.lists(parts, max_size=5),
        )
    ),
    max_leaves=8,
)


@given(TESTS)
def test_simple_conditions_mean_the_same_without_the_machine(condition):
    assert Table(watching(condition)).cycles == Table(watching(f"1 {condition}")).cycles


@given(st.integers(-(2**62), 2**62), st.integers(-(2**62), 2**62).filter(bool))
def test_quotient_rounds_towards_zero_at_any_size(left, right):
    whole = (abs(left) - abs(left) % abs(right)) // abs(right) * (1 if left * right > 0 else -1)
    assert holds(f"(= (quotient {left} {right}) {whole})")


def test_strings_and_comments():
    table = Table('; (\n(add-message "a \\"b\\" \\\\n;\\n(é\nz") ; "')
    assert table.said() == [(0, 'a "b" \\n;\n(é\nz')]


@pytest.mark.parametrize(
    ("action", "column", "message"),
    [
        ("(quotient 1 0)", 1, "quotient: division by zero"),
        ("(modulo 1 0)", 1, "modulo: division by zero"),
        ("(+ 1 #t)", 1, "+: expected a number, not #t"),
        ("(< 1 'a)", 1, "<: expected a number, not 'a"),
        ("(* 4294967296 4294967296)", 1, "does not fit in a 64-bit integer"),
        ("(- -9223372036854775808)", 1, "does not fit in a 64-bit integer"),
        ("(quotient -9223372036854775808 -1)", 1, "does not fit in a 64-bit integer"),
        ("((lambda (a) a))", 1, "takes 1 argument, not 0"),
        ("(let ((f 3)) (f))", 14, "3 is not a function"),
        ("(let ((f not)) (f))", 16, "not takes 1 argument, not 0"),
        ("(let () (+ 1 a) (define a 1))", 14, "'a' is used before its definition"),
        ("(let () (set! a 2) (define a 1))", 9, "'a' is used before its definition"),
        ("(if-score (+ 1 1) '> 0)", 1, "there is no player 2"),
        ("(if-elapsed '> (- 1))", 1, "expected a quantity"),
        ("(begin (if-elapsed '> 1) (if-elapsed '> (= 1 1)))", 26, "expected a quantity"),
        ("(if-unit 0 '> 0 (begin 'unit-form))", 1, "did you mean 'unit-farm'?"),
        ("(let ((f 3)) (add-trigger f f))", 14, "needs a lambda or a list of forms, not 3"),
        ("(let ((f (lambda (a) a))) (add-trigger f f))", 27, "takes no parameters"),
        ("(let ((f '((nope)))) (add-trigger f f))", 13, "unbound name 'nope'"),
    ],
)
def test_an_error_in_play_names_place_cycle_and_seat(action, column, message):
    table = Table(f"(add-trigger '((and (if-elapsed '== 2) (= (this-player) 1))) '(\n{action}))")
    table.wait(1)
    with pytest.raises(RefereeError) as failure:
        table.wait(1)
    assert str(failure.value).startswith(f"test.scm:2:{column}: error: ")
    assert message in str(failure.value)
    assert str(failure.value).endswith("(in cycle 2, seat 1)")
