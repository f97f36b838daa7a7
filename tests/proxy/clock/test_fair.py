"""The clock and the tracker against a simulated host, so that no test depends on real time."""

import pytest

from referee.engine.files.errors import RefereeError
from referee.proxy.clock.fair import CEILING, Clock
from referee.proxy.clock.usage import Reading, Thread, UsageTracker

LIMIT = 0.1


class Host:
    """Each thread is a string with a letter a millisecond: run, wait for a core, or sleep.

    The answer comes when the first thread's string ends. As in Linux, a wait shows only when over.
    """

    def __init__(self, *threads, measured=True, margin=0.0, stopped=(0, 0), share=0.0):
        self.threads, self.time, self.stopped = threads, 0.0, stopped
        self.tracker = UsageTracker(0.0)
        measure = self.measure if measured else None
        self.clock = Clock(measure, margin, now=lambda: self.time, trial=lambda seconds: share)

    def measure(self):
        now, threads, cpu = int(self.time * 1000), {}, 0.0
        for tid, life in enumerate(self.threads):
            past = life[:now]
            cpu += past.count("r") / 1000
            if now < len(life) or tid == 0:
                waited = past.rstrip("w").count("w") / 1000
                threads[tid] = Thread(past.count("r") / 1000, waited, life[now : now + 1] in "rw")
        return self.tracker.add(Reading(self.time, threads, {1: cpu}))

    def receive(self, patience):
        answer = len(self.threads[0]) / 1000
        self.time = max(self.time, min(self.time + patience + 1e-6, answer))
        if self.stopped[0] < self.time < self.stopped[1]:
            self.time = self.stopped[1]
        return b"answer" if self.time >= answer else None

    def turn(self, limit=LIMIT, rivals=0):
        self.clock.start(limit, rivals)
        return self.clock.stop() if self.clock.listen(self.receive) else None


LOADED = "w" * 16 + "r" * 4  # Four milliseconds of work, among four busy processes.


@pytest.mark.parametrize("life", ["s" * 99, "r" * 99, "w" * 99, "r"])
def test_an_answer_inside_the_limit_by_wall_time_is_in_time(life):
    assert Host(life).turn().wall == pytest.approx(len(life) / 1000)


def test_the_hosts_delay_is_not_charged():
    assert Host(LOADED * 15).turn() == pytest.approx((0.3, 0.06, 0.24), abs=0.005)


def test_quick_answers_are_not_measured_and_not_charged_again_in_a_slow_turn():
    host = Host("r" * 30 + LOADED * 15)
    measure, measured_at = host.measure, []
    clock = Clock(lambda: measured_at.append(host.time) or measure(), now=lambda: host.time)
    for _ in range(10):
        clock.start(60)
        host.time += 0.003
        assert clock.stop().charged == pytest.approx(0.003)
    clock.start(60)
    assert measured_at == [0]
    assert clock.listen(host.receive)
    assert clock.stop().charged == pytest.approx(0.06, abs=0.005)


def test_a_wait_that_is_not_yet_over_is_not_charged():
    assert Host("r" * 30 + "w" * 900 + "r" * 30).turn().charged == pytest.approx(0.06, abs=0.005)


def test_work_handed_from_thread_to_thread_is_excused():
    first, second = LOADED * 8, "s" * 160 + LOADED * 8
    assert Host("s" * 320 + "w" * 16 + "r", first, second).turn().charged < 0.08


def test_threads_that_pass_a_lock_around_are_excused():
    in_turn = [("sss" * n + "wwr" + "sss" * (3 - n)) * 20 for n in (3, 2, 1, 0)]
    assert Host(*in_turn).turn().charged < 0.095


@pytest.mark.parametrize(
    "life", ["s" * 120, "r" * 120, LOADED * 30, LOADED * 15 + "s" * 90, "s" * 90 + LOADED * 15]
)
def test_sleeping_and_spinning_are_caught(life):
    assert Host(life).turn() is None


def test_threads_that_wait_for_each_other_buy_no_time():
    crowd = [("w" * n + "r" + "w" * (9 - n)) * 4 + "s" * 100 for n in range(10)]
    assert Host(*crowd).turn() is None


def test_delays_side_by_side_cannot_be_saved_up():
    assert Host(*["w" * 50 + "s" * 200] * 20).turn() is None


def test_at_the_ceiling_the_host_has_failed():
    assert Host("w" * 9900 + "r").turn()
    host = Host("r" * 70 + "w" * 20_000 + "r")
    with pytest.raises(RefereeError, match="use only 70ms of the 100ms allowed"):
        host.turn()
    assert host.time == pytest.approx(LIMIT + CEILING, abs=0.06)


@pytest.mark.parametrize("own", ["r", "s"])
def test_a_bot_whose_own_time_is_over_gets_no_new_match_from_a_busy_host(own):
    assert Host(("w" * 900 + own * 30) * 30).turn() is None


@pytest.mark.parametrize(("share", "is_foul"), [(0.5, True), (0.01, False)])
def test_a_bot_that_gives_its_core_away_is_late_at_the_ceiling(share, is_foul):
    host = Host(("w" * 99 + "r") * 200, share=share)
    if is_foul:
        assert host.turn(limit=1) is None
        assert host.clock.gave_way()
    else:
        with pytest.raises(RefereeError, match="too busy"):
            host.turn(limit=1)


def test_the_other_seats_start_ups_move_the_ceiling():
    one_of_six = ("w" * 500 + "r" * 100) * 40
    assert Host(one_of_six).turn(limit=10, rivals=5).charged == pytest.approx(4, abs=0.1)


@pytest.mark.parametrize(("share", "in_time"), [(1.0, False), (0.2, True)])
def test_waiting_among_short_lived_processes_is_excused_only_on_a_busy_core(share, in_time):
    host = Host(LOADED * 15, share=share)
    measure = host.clock._measure
    host.clock._measure = lambda: measure()._replace(ended=1)
    assert bool(host.turn()) == in_time


def test_a_crowd_of_threads_cannot_excuse_an_earlier_sleep():
    assert (
        Host(*["s" * 80 + "w" * 10 + "r" + "s" * 70] + ["s" * 80 + "w" * 10 + "s" * 99] * 20).turn()
        is None
    )


@pytest.mark.parametrize("measured", [True, False])
def test_a_stopped_referee_charges_nothing(measured):
    timing = Host("s" * 50, measured=measured, stopped=(0.01, 30)).turn()
    assert timing.wall == 30
    assert timing.charged <= 0.05


def test_a_host_that_froze_with_the_bot_charges_nothing():
    assert Host("s" * 30_050, stopped=(0.01, 30)).turn().charged <= 0.06


@pytest.mark.parametrize(("frozen", "in_time"), [(True, True), (False, False)])
def test_a_later_seat_is_excused_a_frozen_host_but_not_a_slow_neighbour(frozen, in_time):
    first, second = Host("s" * 30_000, stopped=(0.01, 30 * frozen)), Host("s" * 30_050)
    second.clock.start(LIMIT)
    assert first.turn(60)
    second.time = first.time
    second.clock.excuse_set_up(0.001)
    assert bool(second.clock.listen(second.receive)) == in_time


def test_waiting_input_is_read_before_the_deadline_is_judged():
    host = Host("s" * 10)
    host.clock.start(LIMIT)
    host.time = 5.0
    assert host.clock.listen(host.receive) == b"answer"
    assert host.clock.stop().charged == 0


def test_the_referees_time_before_it_speaks_is_not_charged():
    host = Host("s" * 2050)
    host.clock.start(LIMIT)
    host.time = 2.0
    host.clock.excuse()
    assert host.clock.listen(host.receive) == b"answer"


@pytest.mark.parametrize("measured", [True, False])
@pytest.mark.parametrize("woken", [0.05, 0.095, 0.103, 0.5])
def test_a_referee_that_is_slow_to_read_half_a_turn_charges_nothing(measured, woken):
    host = Host("s" * 5, measured=measured, stopped=(0.004, woken))
    host.clock.start(LIMIT)
    assert host.clock.listen(host.receive)
    host.clock.excuse()
    host.threads = ("s" * (round(woken * 1000) + 90),)
    assert host.clock.listen(host.receive)
    assert 0.08 < host.clock.stop().charged < LIMIT


def test_one_clock_covers_both_halves_of_a_turn():
    host = Host("s" * 60)
    host.clock.start(LIMIT)
    assert host.clock.listen(host.receive)
    host.clock.excuse()
    host.threads = ("s" * 120,)
    assert host.clock.listen(host.receive) is None


def test_a_bot_that_is_never_quite_silent_is_charged_all_the_same():
    host = Host("s" * 4000)
    host.clock.start(LIMIT)

    def trickle(patience):
        host.time += 0.0005
        return b" "

    while host.time < 0.08:
        host.clock.listen(trickle)
    assert host.clock.stop().charged == pytest.approx(0.08, abs=0.002)


@pytest.mark.parametrize("reading_takes", [0.0001, 0.005, 0.2])
def test_a_flood_does_not_stop_the_clock(reading_takes):
    host = Host("s" * 4000)
    host.clock.start(LIMIT)
    while host.clock.listen(lambda _: b" "):
        host.time += reading_takes
        assert host.time < 3


def test_a_remote_bot_gets_wall_time_and_its_margin():
    assert Host("s" * 140, measured=False, margin=0.05).turn() == pytest.approx((0.14, 0.09, 0))
    host = Host("w" * 160, measured=False, margin=0.05)
    assert host.turn() is None
    assert "within 100ms and a margin of 50ms" in host.clock.account()


def test_work_that_ended_while_nobody_looked_gets_the_benefit_of_the_doubt():
    shell = {1: Thread(0.0, 0.0, runnable=False)}
    assert UsageTracker(0.0).add(Reading(9, shell, {1: 0.0}, reaped=2))[:2] == (2, 7)
    assert UsageTracker(0.0).add(Reading(9, shell, {1: 0.0}, reaped=0.01)).delay == 0


@pytest.mark.parametrize(("runs", "delay"), [(1, 0.03), (2, 0)])
def test_time_that_a_hypervisor_takes_from_a_running_thread_is_delay(runs, delay):
    tracker = UsageTracker(0.0)
    tracker.add(Reading(0.01, {1: Thread(0.01, 0.0, True, runs=1)}, {1: 0.01}))
    usage = tracker.add(Reading(0.05, {1: Thread(0.02, 0.0, True, runs)}, {1: 0.02}))
    assert usage.delay == pytest.approx(delay)


def test_waiting_for_a_disk_is_delay_only_while_a_read_is_under_way():
    tracker = UsageTracker(0.0)
    states = [(0.0, 4096), (0.0, 4096), (0.25, 4096), (0.25, 4096), (0.5, 8192)]
    readings = [
        Reading(time, {1: Thread(cpu, 0.0, False, fetched=fetched)}, {1: cpu})
        for time, (cpu, fetched) in enumerate(states, 1)
    ]
    assert [tracker.add(reading).delay for reading in readings] == [1, 1, 0, 0, 0.75]


def test_a_childs_cpu_time_counts_once():
    tracker = UsageTracker(0.0)
    assert tracker.add(Reading(1, {}, {1: 0.0, 2: 0.5})).cpu == 0.5
    usage = tracker.add(Reading(2, {}, {1: 0.0}, reaped=0.75))
    assert (usage.cpu, usage.ended) == (0.25, 1)


@pytest.mark.parametrize(
    ("limit", "elapsed", "may"), [(60, 0.001, True), (60, 0.005, False), (0.02, 0.001, False)]
)
def test_a_bot_may_be_heard_late_only_early_in_a_long_turn(limit, elapsed, may):
    host = Host("r" * 99)
    host.clock.start(limit)
    host.time += elapsed
    assert host.clock.may_listen_late() == may


@pytest.mark.parametrize(("tidying", "may"), [(0, True), (10, False)])
def test_a_bot_that_has_worked_on_after_an_answer_is_never_heard_late(tidying, may, monkeypatch):
    host = Host("r" * 6)
    monkeypatch.setattr("time.sleep", lambda _: setattr(host, "time", host.time + 0.0005))
    host.turn(60)
    host.threads = ("r" * (6 + tidying) + "s" * 99,)
    assert host.clock.await_rest(1)
    host.clock.start(60)
    assert host.clock.may_listen_late() == may
