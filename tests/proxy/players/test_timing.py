"""Real bots on the clock: what is excused, what is not, and what a timeout says."""

import contextlib
import shutil
import time

import pytest

from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul
from referee.proxy.clock import fair
from referee.proxy.clock.meter import sees_delays
from referee.proxy.players.player import ProxyPlayer
from tests.launching import ask, crowded, program, python, running, usable

pytestmark = pytest.mark.skipif(not sees_delays(), reason="needs scheduler statistics")

WORK = """
def work(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
"""
# A timer sends it SIGCONT every millisecond, if `argv[1]` says so.
PONDERER = """
import _thread, ctypes, struct
if sys.argv[1] == "timer":
    c, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
    event = struct.pack("qii48x", 0, signal.SIGCONT, 0)
    assert c.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0
    assert c.timer_settime(timer, 0, struct.pack("4q", 0, 10**6, 0, 10**6), None) == 0
sys.setswitchinterval(0.0005)
_thread.start_new_thread(work, (5,))
for line in sys.stdin: print(time.process_time())
"""


def on_each_line(statement, before=""):
    return python(f"{WORK}{before}\nprint('up')\nfor line in sys.stdin:\n    {statement}")


@pytest.fixture(params=["bwrap", "landlock", "none"])
def tier(request):
    return usable(request.param)


def timeout_of(bot, tier="none", limit=0.1, tidying=0.0, turns=1):
    with running(bot, tier, tidying=tidying) as channel:
        assert ask(channel) == "up"
        for _ in range(turns - 1):
            ask(channel, b"go\n")
            time.sleep(0.15)
        player = ProxyPlayer("bot", channel)
        player.start_clock(limit)
        channel.send(b"go\n")
        with pytest.raises(Foul, match="timeout") as raised:
            player.receive()
    return raised.value.message


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("work(3)", "computing"),
        ("time.sleep(9)", "asleep"),
        ("import threading; threading.Event().wait()", "asleep"),
        ("os.kill(os.getpid(), signal.SIGSTOP)", "stopped itself"),
        ("pass", "waiting for input"),
        ("import select; select.select([0], [], [])", "waiting for input"),
    ],
)
def test_a_timeout_says_what_the_bot_was_doing(statement, words):
    message = timeout_of(on_each_line(statement, "import select, threading"))
    assert words in message
    assert ("flush" in message) == (words == "waiting for input")
    assert "paused" not in message


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
@pytest.mark.parametrize(("work", "words"), [("setTimeout(Date, 9000)", "asleep"), ("0", "input")])
def test_an_event_loop_that_sleeps_is_told_from_one_that_waits(work, words):
    code = f"process.stdin.on('data', () => {work}); console.log('up')"
    assert words in timeout_of(program(shutil.which("node"), "-e", code))


def test_a_little_tidying_never_costs_a_turn(tier):
    bot = on_each_line("work(0.13); print('moved'); work(0.045)")
    with running(bot, tier, tidying=0.05) as channel:
        assert ask(channel) == "up"
        for opponent_thinks in (0, 0.1, 0):
            assert ask(channel, b"go\n", seconds=0.15) == "moved"
            time.sleep(opponent_thinks)


def test_a_timeout_after_a_pause_says_so():
    bot = on_each_line("print('moved'); work(3)")
    assert "paused between its turns" in timeout_of(bot, tidying=0.02, turns=2)


@pytest.mark.parametrize("way", ["thread", "timer"])
def test_a_bot_that_never_rests_wins_no_time_between_turns(tier, way):
    with running(python(WORK + PONDERER, way), tier, tidying=0.05) as channel:
        used = []
        for _ in range(7):
            used.append(float(ask(channel, b"\n")))
            time.sleep(0.15)
    assert used[-1] - used[3] < 0.08  # Of 0.45 s.


def test_seats_that_start_together_do_not_time_each_other_out(monkeypatch):
    monkeypatch.setattr(fair, "CEILING", 0.0)
    with contextlib.ExitStack() as stack:
        bot = python(f"{WORK}work(0.15); print('up'); input()")
        channels = [stack.enter_context(running(bot, "none")) for _ in range(6)]
        for channel in channels:
            channel.start_clock(0.5)
        for channel in channels:
            assert channel.read().startswith(b"up")
            channel.stop_clock()


def test_a_seat_that_is_not_yet_heard_gets_no_more_than_its_start_up_time():
    greedy = python(f"{WORK}work(3)")
    with running(greedy, "none") as unheard:
        unheard.start_clock(0.05)
        time.sleep(0.5)
        with pytest.raises(Foul, match=r"timeout.*used 1?\d\dms of CPU"):
            unheard.read()


def test_short_process_pools_are_excused_on_a_crowded_core():
    statement = "[pool() for _ in range(5)]; print('moved')"
    pool = """
def pool():
    for _ in range(2):
        if not os.fork(): work(0.012); os._exit(0)
    os.wait(); os.wait()
"""
    with running(on_each_line(statement, pool), "none") as channel:
        assert ask(channel) == "up"
        with crowded(channel, 3):
            began = time.monotonic()
            assert ask(channel, b"go\n", seconds=0.3) == "moved"
            assert time.monotonic() - began > 0.3


def test_a_turn_that_the_host_drags_past_the_ceiling_is_our_failure(monkeypatch):
    monkeypatch.setattr(fair, "CEILING", 0.0)
    with running(on_each_line("work(0.18); print('moved')"), "none") as channel:
        assert ask(channel) == "up"
        with crowded(channel, 5), pytest.raises(RefereeError, match="too busy"):
            ask(channel, b"go\n", seconds=0.2)
        channel.stop_clock()
