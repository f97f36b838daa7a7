"""A broken or slow bot that imitates a fault of the host gets its foul, and no new match."""

import pytest

from referee.engine.foul import Foul
from referee.proxy.bot import MIB, Limits
from referee.proxy.clock import fair
from referee.proxy.clock.meter import sees_delays
from referee.proxy.sandbox import choose_tier
from tests.launching import ask, crowded, foul_of, python, running, shell, usable

HELLO = shell("echo hello")
HELPERS = """
import threading
def work(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
def child(seconds):
    if not (pid := os.fork()): work(seconds); os._exit(0)
    return pid
def outlive(pid):
    try:
        while True: os.kill(pid, 0); os.sched_yield()
    except OSError: pass
print("up"); input()
"""
# Each needs three times its limit of 100 ms.
SLOW = {
    "threads": "ts = [threading.Thread(target=work, args=(0.015,)) for _ in range(20)]\n"
    "[t.start() for t in ts], [t.join() for t in ts]",
    "processes": "[child(0.03) for _ in range(10)], [os.wait() for _ in range(10)]",
    "short processes": "[(child(0.003), os.wait()) for _ in range(100)]",
    "unaccounted processes": "signal.signal(signal.SIGCHLD, signal.SIG_IGN)\n"
    "[outlive(child(0.003)) for _ in range(100)]",
    "renicing": "os.nice(19); work(0.3)",
    "stopping itself": "os.kill(os.getpid(), signal.SIGSTOP)",
}
BROKEN = {
    "kill -KILL $$": "crashed",
    "kill -KILL 0": "crashed",
    "echo 'bwrap: cannot mount' >&2; exit 1": "crashed",
    "echo 'Too many open files. Cannot allocate memory. File too large' >&2; exit 152": "crashed",
    "touch $TMPDIR/x; echo 'Disk quota exceeded' >&2; exit 1": "crashed",
    "echo 'referee-launch: 1: exec: bot: Permission denied' >&2; exit 126": "did-not-start",
    "ulimit -n 5; exec 3<&0 4<&0 5<&0 6<&0": "crashed",
    "head -c 9M /dev/zero > $TMPDIR/x; exit 1": "out-of-disk",
    "chmod 0 $TMPDIR; rmdir $TMPDIR; exit 1": "crashed",
}


@pytest.fixture(params=["bwrap", "landlock"])
def tier(request):
    return usable(request.param)


def controlled(bot):
    return bot._replace(controls=lambda: [HELLO])


@pytest.mark.parametrize("way", SLOW)
def test_a_slow_bot_that_starves_itself_is_late(tier, way):
    with running(controlled(python(f"{HELPERS}{SLOW[way]}\nprint('moved')")), tier) as channel:
        assert ask(channel) == "up"
        with pytest.raises(Foul, match="timeout"):
            ask(channel, b"go\n", seconds=0.1)


@pytest.mark.parametrize("script", BROKEN)
def test_a_broken_bot_that_blames_the_host_gets_its_foul(tier, script):
    assert foul_of(controlled(shell(script)), tier, Limits(scratch=MIB)).rule == BROKEN[script]


@pytest.mark.parametrize("number", ["STOP", "KILL"])
def test_a_confined_bot_cannot_reach_its_supervisor(tier, number):
    assert foul_of(shell(f"kill -{number} $PPID; exit 1"), tier).rule == "crashed"


def test_an_unconfined_bot_that_stops_its_supervisor_is_judged_all_the_same():
    assert foul_of(shell("sleep 0.1; kill -STOP $PPID; exit 1"), "none").rule == "crashed"


@pytest.mark.skipif(not sees_delays(), reason="needs scheduler statistics")
def test_a_bot_that_yields_to_a_busy_host_earns_no_new_match(monkeypatch):
    monkeypatch.setattr(fair, "CEILING", 1.5)
    monkeypatch.setattr(fair, "_LONG_OVERTIME", 0.0)
    code = f"{HELPERS}while time.process_time() < 3: os.sched_yield()"
    with running(python(code), choose_tier("auto")) as channel:
        assert ask(channel) == "up"
        with crowded(channel, 1), pytest.raises(Foul, match="timeout"):
            ask(channel, b"go\n", seconds=0.1)


def test_a_bot_that_fails_the_same_way_in_every_match_costs_one_control(tmp_path):
    def foul(status):
        script = f"echo at $$ >&2; exit $(cat {tmp_path}/status)"
        (tmp_path / "status").write_text(str(status))
        return foul_of(shell(script)._replace(controls=lambda: [control]), "none")

    control = shell(f"echo >> {tmp_path}/runs; echo hello")
    assert {foul(status).rule for status in (1, 1, 1, 2, 2)} == {"crashed"}
    assert (tmp_path / "runs").read_text() == "\n\n"
