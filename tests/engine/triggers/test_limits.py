import re
from random import Random

import pytest

from referee.engine.files.errors import InputError, RefereeError
from referee.engine.triggers.describe import describe
from tests.engine.triggers.harness import HOMESTEAD, SCENARIOS, Table, check, holds

DEEP = "(define (deep n) (if (= n 1) 1 (+ 1 (deep (- n 1)))))"
COUNT = "(define (count n) (if (> n 0) (count (- n 1)) #t))"


def repeated(times, form):
    return f"(define (again n) (if (> n 0) (begin {form} (again (- n 1))))) (again {times})"


def test_a_loop_without_end_runs_out_of_steps():
    with pytest.raises(RefereeError, match=r"test.scm:2:1: .*limit of 100,000.*cycle 0, seat 0"):
        Table("(define (loop) (loop))\n(add-trigger loop action-victory)")


def test_steps_are_counted_for_each_seat_in_each_cycle():
    trigger = '(add-trigger (lambda () (count 6000)) (lambda () (add-message "done") #t))'
    assert len(Table(COUNT + trigger).wait(1).said(1)) == 2
    with pytest.raises(RefereeError, match="evaluation steps"):
        Table(COUNT + trigger * 2)


def test_call_depth():
    assert holds(f"{DEEP} (= (deep 200) 200)")
    with pytest.raises(RefereeError, match="deeper than the limit of 200"):
        holds(f"{DEEP} (= (deep 201) 201)")


def test_deep_calls_of_a_deeply_nested_body_never_reach_pythons_limit():
    body = "(+ 0 " * 150 + "(deep (- n 1))" + ")" * 150
    assert holds(f"(define (deep n) (if (= n 1) 1 {body})) (= (deep 200) 1)")
    with pytest.raises(RefereeError, match="deeper than the limit of 200"):
        holds(f"(define (deep n) {body}) (deep 1)")


@pytest.mark.parametrize(
    "opening",
    [
        "(+ ",
        "(not ",
        "(and 1 ",
        "(if 1 ",
        "(begin ",
        "(lambda () ",
        "(let () ",
        "(define (f) ",
        "(set! a ",
    ],
)
def test_nesting(opening):
    levels = 200 - opening.count(")")
    text = "(define a 0)" + opening * levels + "1" + ")" * levels
    assert Table(text).ruling is None
    describe(check(text))
    with pytest.raises(InputError, match="nest deeper than the limit of 200"):
        check(f"(begin {text})")


def test_long_flat_forms_are_not_nesting():
    assert holds(f"(cond {'(#f 1)' * 3000} (else (let* ({'(a 1)' * 3000}) (and {'a ' * 3000}))))")
    assert holds("'" * 5000 + "a")


def test_file_size():
    check(";" * 256 * 1024)
    with pytest.raises(InputError, match="larger than the limit of 256 KiB"):
        check(";" * (256 * 1024 + 1))


def test_live_triggers():
    assert Table(repeated(1000, "(add-trigger '(#f) action-draw)")).ruling is None
    with pytest.raises(RefereeError, match="limit of 1,000"):
        Table(repeated(1001, "(add-trigger '(#f) action-draw)"))


def test_a_trigger_that_breeds_is_stopped():
    with pytest.raises(RefereeError, match=r"live triggers.*cycle 9,"):
        Table("(define (breed) (add-trigger '(#t) breed) #t) (breed)").wait(20)


def test_events():
    messages = repeated(100, '(add-message "a")')
    assert len(Table(f"(add-trigger '(#t) (lambda () {messages} #t))").wait(1).said()) == 200
    with pytest.raises(RefereeError, match="limit of 100 "):
        Table(f'{messages} (play-file "b")')


def test_helpers_that_double_at_each_level_are_described_within_bounds():
    helpers = "".join(f"(define (f{n + 1}) (and {f'(f{n})' * 9}))" for n in range(30))
    (entry,) = describe(check(f"(define (f0) #t) {helpers} (add-trigger f30 action-draw)"))
    assert len(entry.text) < 1_000_000


PIECES = (
    "( ) ' \" \\ ; () '() #t #f 0 -1 17 9223372036854775807 lambda define set! let let* cond else "
    "if and begin quote add-trigger if-kills if-near-unit-most action-set-timer 'any 'all "
    "* not (this-player) é \0"
)


@pytest.mark.parametrize("seed", range(3))
def test_mutated_files_give_a_located_error_or_a_program(seed):
    chance = Random(seed)
    texts = [path.read_text() for path in sorted(SCENARIOS.glob("*.scm"))]
    texts = [re.sub(r";.*", "", re.sub(r"unit-[a-z-]+", "unit-farm", text)) for text in texts]
    texts = [text.replace("'checks", "'gold").replace("3 3 4 4", "0 0 3 2") for text in texts]
    endings = set()
    for _ in range(400):
        tokens = re.findall(r'"[^"]*"|[()]|[^\s()]+', chance.choice(texts))
        for _ in range(chance.choice((1, 1, 2, 4))):
            at = chance.randrange(len(tokens))
            new = chance.choice((PIECES.split(), tokens))
            tokens[at : at + chance.randrange(2)] = chance.choices(new, k=chance.randrange(2))
        text = "\n".join(tokens)
        try:
            describe(check(text, HOMESTEAD))
            Table(text).wait(3)
            endings.add("ran")
        except (InputError, RefereeError) as error:
            assert re.match(r"test\.scm:\d+:\d+: error: ", str(error)), text
            endings.add(type(error))
    assert endings >= {"ran", InputError}
