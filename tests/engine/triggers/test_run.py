"""The order in which triggers run, timers, and how verdicts combine."""

import pytest

from referee.engine.triggers import Event, Timer
from tests.engine.triggers.harness import Table


def at(cycle, action):
    return f"(add-trigger '((if-elapsed '== {cycle})) '({action}))"


def test_there_are_no_default_triggers():
    assert all(cycle == ((), None) for cycle in Table("").wait(3).cycles)


def test_each_seat_has_its_own_variables():
    table = Table(
        "(define n (this-player))"
        "(add-trigger '(#t) (lambda () (set! n (+ n 1)) #t))"
        '(add-trigger (lambda () (= n 3)) \'((add-message "three")))'
    ).wait(3)
    assert (table.said(0), table.said(1)) == ([(2, "three")], [(1, "three")])


def test_a_second_match_starts_afresh():
    text = "(define n 0) (add-trigger '((= n 0)) '((set! n 1) (add-message \"first\")))"
    assert Table(text).said() == Table(text).said() == [(0, "first")]


def test_events_come_seat_by_seat_in_the_order_added():
    table = Table(at(1, '(add-message "a")') + at(1, '(play-file "b.wav")')).wait(1)
    assert table.cycles[1].events == [
        Event(1, 0, "message", "a"),
        Event(1, 0, "sound", "b.wav"),
        Event(1, 1, "message", "a"),
        Event(1, 1, "sound", "b.wav"),
    ]


def test_a_trigger_added_in_a_check_waits_for_the_next_cycle():
    table = Table(at(1, "(add-trigger '(#t) '((add-message \"late\")))")).wait(3)
    assert table.said() == [(2, "late")]


@pytest.mark.parametrize(
    ("value", "times"),
    [("#t", 3), ("(= 1 1)", 3), ("1", 1), ("#f", 1), ("(set! a #t)", 1), ("", 1)],
)
def test_only_the_value_true_keeps_a_trigger(value, times):
    table = Table(f"(define a 0) (add-trigger '(0) '((add-message \"x\") {value}))").wait(2)
    assert len(table.said()) == times


def test_lists_of_forms_and_built_ins_may_be_passed_by_name():
    table = Table(
        "(define n 2) (define late '((if-elapsed '>= n))) (add-trigger late action-draw)"
    ).wait(1)
    assert table.ruling is None
    assert table.wait(1).ruling.drawn


def test_the_first_verdict_stands_and_later_triggers_are_skipped():
    table = Table(
        at(0, '(if (= (this-player) 0) (begin (action-defeat) (action-victory))) (add-message "a")')
        + at(0, '(add-message "b")')
    )
    assert table.ruling == ((1,), (0,), False, "defeat for seat 0 by the trigger at test.scm:1")
    assert (table.said(0), table.said(1)) == ([(0, "a")], [(0, "a"), (0, "b")])


def test_a_verdict_at_the_top_level_takes_effect_at_cycle_0():
    table = Table(at(0, '(add-message "a")') + "\n(action-draw)")
    assert table.ruling == ((), (), True, "draw for seats 0 and 1 by the trigger at test.scm:2")
    assert table.said() == []


def test_a_seat_that_has_left_is_not_checked():
    table = Table(at(1, '(add-message "a")'), "squadron", seats=3)
    table.playing.remove(1)
    assert [event.seat for event in table.check().events] == [0, 2]


@pytest.mark.parametrize(
    ("script", "values"),
    [
        ({}, [None] * 3),
        ({0: "(action-stop-timer)"}, [None] * 3),
        ({0: "(action-set-timer 5 0)"}, [5, 5, 5]),
        ({1: "(action-start-timer)"}, [None, 0, 1, 2]),
        ({0: "(action-set-timer 2 0) (action-start-timer)"}, [2, 1, 0, 0]),
        ({0: "(action-set-timer 2 1) (action-start-timer)"}, [2, 3, 4]),
        ({0: "(action-start-timer)", 2: "(action-set-timer 9 0)"}, [0, 1, 9, 8]),
        (
            {0: "(action-start-timer)", 1: "(action-stop-timer)", 3: "(action-start-timer)"},
            [0, 1, 1, 1, 2],
        ),
    ],
)
def test_timer(script, values):
    table = Table("".join(at(cycle, action) for cycle, action in script.items()))
    seen = []
    for _ in values:
        timer = table.run.timers()[0]
        seen.append(timer and timer.value)
        table.check()
    assert seen == values


def test_timers_are_private():
    table = Table("(if (= (this-player) 1) (action-start-timer))").wait(2)
    assert table.run.timers() == [None, Timer(2, running=True, increasing=True)]


def ruling(verdicts, game):
    """`verdicts` has a letter for each seat: Victory, Lost, Draw, or - for none."""
    names = {"V": "victory", "L": "defeat", "D": "draw"}
    text = "\n".join(
        f"(add-trigger '((= (this-player) {seat})) action-{names[letter]})"
        for seat, letter in enumerate(verdicts)
        if letter in names
    )
    return Table(text, game, seats=len(verdicts)).ruling


@pytest.mark.parametrize(
    ("game", "verdicts", "winners", "losers", "drawn"),
    [
        ("squadron", "V-", (0,), (1,), False),
        ("squadron", "VV", (), (), True),
        ("squadron", "LL", (), (), True),
        ("squadron", "L-", (1,), (0,), False),
        ("squadron", "LD", (1,), (0,), False),
        ("squadron", "-D", (), (), True),
        ("squadron", "VDV", (0, 2), (1,), False),
        ("squadron", "LV-", (1,), (0, 2), False),
        ("squadron", "L--", (), (0,), False),
        ("squadron", "LD-", (), (0,), True),
        ("squadron", "L-L", (1,), (0, 2), False),
        ("chess/doubles", "--V-", (0, 2), (1, 3), False),
        ("chess/doubles", "L-V-", (1, 3), (0, 2), False),
        ("chess/doubles", "V--V", (), (), True),
        ("chess/doubles", "---L", (0, 2), (1, 3), False),
    ],
)
def test_verdicts_take_effect_together(game, verdicts, winners, losers, drawn):
    assert ruling(verdicts, game)[:3] == (winners, losers, drawn)


def test_the_reason_names_every_trigger_that_counted():
    assert ruling("LD-", "squadron").reason == (
        "defeat for seat 0 by the trigger at test.scm:1; "
        "draw for seat 1 by the trigger at test.scm:2"
    )
