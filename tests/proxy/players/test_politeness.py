import os
import socket
import threading
from contextlib import contextmanager

import pytest

from referee.engine.foul import Foul
from referee.proxy.players.transport.politeness import politeness
from referee.proxy.players.transport.remote import SocketChannel
from referee.proxy.players.uci.lines import EngineOutput
from tests.launching import ask, in_supervisor, python, running, says

# It answers once the referee's thread waits politely, or has had five seconds to.
TALKER = """
input(); print("info depth 1", flush=True)
for _ in range(500):
    if (policy := os.sched_getscheduler(int(sys.argv[1]))) == os.SCHED_BATCH: break
    time.sleep(0.01)
print("bestmove", policy, flush=True)
"""
QUIET = """
input()
for _ in range(500):
    if os.sched_getscheduler(int(sys.argv[1])) == os.SCHED_OTHER: print("usual"); break
    time.sleep(0.01)
"""


@pytest.fixture(autouse=True)
def usual_policy():
    if os.sched_getscheduler(0) != os.SCHED_OTHER:
        pytest.skip("the tests run under another scheduling policy")


@contextmanager
def talked_to(monkeypatch, code=TALKER):
    """The channel to an engine for which this thread now waits politely."""
    monkeypatch.setattr("referee.proxy.clock.fair._QUICK", 20)  # However slow the host is.
    with running(python(code, threading.get_native_id()), "none") as channel:
        channel.start_clock(300)
        channel.send(b"go\n")
        assert EngineOutput(channel).best_move() == str(os.SCHED_BATCH)
        channel.stop_clock()
        yield channel
    assert os.sched_getscheduler(0) == os.SCHED_OTHER


def test_no_later_program_inherits_the_politeness(monkeypatch):
    in_supervisor(monkeypatch, "")
    with talked_to(monkeypatch):
        assert says(python("print(os.sched_getscheduler(0))"), "none") == str(os.SCHED_OTHER)


def test_politeness_ends_when_the_engine_is_kept(monkeypatch):
    with talked_to(monkeypatch, TALKER + "input()") as channel:
        assert channel.prepare_to_keep() and channel.keep()
        assert os.sched_getscheduler(0) == os.SCHED_OTHER


def test_politeness_ends_with_a_foul(monkeypatch):
    with talked_to(monkeypatch) as channel:
        with pytest.raises(Foul):
            ask(channel, seconds=300)
        assert os.sched_getscheduler(0) == os.SCHED_OTHER


def test_politeness_ends_after_ctrl_c_comes_as_it_begins(monkeypatch):
    change = os.sched_setscheduler

    def interrupted(thread, policy, priority):
        change(thread, policy, priority)
        if policy == os.SCHED_BATCH:
            raise KeyboardInterrupt

    monkeypatch.setattr(os, "sched_setscheduler", interrupted)
    with pytest.raises(KeyboardInterrupt), talked_to(monkeypatch):
        pass
    assert os.sched_getscheduler(0) == os.SCHED_OTHER


def test_a_quiet_opponent_is_heard_at_once(monkeypatch):
    quiet = python(QUIET, threading.get_native_id())
    with running(quiet, "none") as opponent, talked_to(monkeypatch):
        assert ask(opponent, b"go\n", 300) == "usual"


def test_a_remote_opponent_is_heard_at_once(monkeypatch):
    ours, theirs = socket.socketpair()
    with ours, theirs, talked_to(monkeypatch):
        theirs.sendall(b"here\n")
        assert ask(SocketChannel(ours), b"go\n", 300) == "here"
        assert os.sched_getscheduler(0) == os.SCHED_OTHER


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
        politeness.switch(True)
        politeness.switch(False)
        found.append((os.sched_getscheduler(0), os.nice(0) - niceness))

    thread = threading.Thread(target=wait)
    thread.start()
    thread.join()
    assert found == [(policy, 0)]
