import os
import select
import threading

import pytest

from referee.proxy.players.transport.polite_poll import poll_politely
from referee.proxy.players.uci.lines import EngineOutput
from tests.launching import ask, python, running

# It answers once the referee's thread waits politely, or has had five seconds to.
TALKER = """
input(); print("info depth 1", flush=True)
for _ in range(500):
    if (policy := os.sched_getscheduler(int(sys.argv[1]))) == os.SCHED_BATCH: break
    time.sleep(0.01)
print("bestmove", policy, flush=True)
"""


@pytest.fixture(autouse=True)
def usual_policy():
    if os.sched_getscheduler(0) != os.SCHED_OTHER:
        pytest.skip("the tests run under another scheduling policy")


def test_an_engine_that_talks_is_not_interrupted_and_no_later_program_inherits_that(monkeypatch):
    monkeypatch.setattr("referee.proxy.clock.fair._QUICK", 20)  # However slow the host is.
    with running(python(TALKER, threading.get_native_id()), "none") as channel:
        channel.start_clock(300)
        channel.send(b"go\n")
        assert EngineOutput(channel).best_move() == str(os.SCHED_BATCH)
        assert os.sched_getscheduler(0) == os.SCHED_OTHER
        with running(python("print(os.sched_getscheduler(0))"), "none") as other:
            assert ask(other) == str(os.SCHED_OTHER)


def test_an_engine_is_heard_at_once_in_a_short_turn(monkeypatch):
    monkeypatch.setattr("referee.proxy.clock.fair._QUICK", 20)
    talker = python(TALKER.replace("500", "20"), threading.get_native_id())
    with running(talker, "none") as channel:
        channel.start_clock(30)
        channel.send(b"go\n")
        assert EngineOutput(channel).best_move() == str(os.SCHED_OTHER)


@pytest.mark.parametrize("policy", [os.SCHED_OTHER, os.SCHED_BATCH, os.SCHED_IDLE])
def test_the_operators_policy_and_niceness_stay(policy):
    found = []

    def wait():
        os.sched_setscheduler(0, policy, os.sched_param(0))
        niceness = os.nice(3)
        poll_politely(select.poll(), 0)
        found.append((os.sched_getscheduler(0), os.nice(0) - niceness))

    thread = threading.Thread(target=wait)
    thread.start()
    thread.join()
    assert found == [(policy, 0)]
