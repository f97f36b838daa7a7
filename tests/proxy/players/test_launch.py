"""Pipes, endings and clean-up: the same in every tier, and on systems that have no supervisor."""

import os
import signal
import subprocess
import sys
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul
from referee.proxy.bot import Command, Limits
from referee.proxy.sandbox import run
from tests.launching import (
    ask,
    eventually,
    foul_of,
    marked,
    program,
    python,
    running,
    says,
    shell,
    usable,
)
from tests.support import ROOT

ECHO = "for line in seat.makefile('rb'): print('debug'); seat.sendall(line)"


@pytest.fixture(params=["bwrap", "landlock", "none", "portable"])
def tier(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(run, "HAS_SUPERVISORS", False)
        return "none"
    return usable(request.param)


def test_a_bot_on_stdio_reads_all_its_input_and_then_the_end(tier):
    with running(program("wc", "-c"), tier) as channel:
        channel.send(bytes(1_000_000))
        channel.end_input()
        assert ask(channel) == "1000000"


def test_a_bot_on_tcp_has_its_stdout_kept_with_its_stderr(tier):
    with running(python(ECHO, connect="tcp"), tier) as channel:
        assert [ask(channel, line) for line in (b"a\n", b"b\n")] == ["a", "b"]
        assert channel.close() == channel.close() == "debug\ndebug\n"


def test_placeholders_and_a_clean_environment(tier, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    code = """
e = os.environ
expected = [e["REFEREE_HOST"] + ":" + e["REFEREE_PORT"], "384", e["TMPDIR"]]
seat.sendall(f"{sys.argv[1:] == expected} {e['SEED']} {'SECRET' in e}\\n".encode())
"""
    bot = python(code, "{host}:{port}", "{heap}", "{scratch}", connect="tcp")
    with running(bot, tier, env={"SEED": "7"}) as channel:
        assert ask(channel) == "True 7 False"


def test_a_crash_is_named_although_a_child_holds_the_pipe(tier):
    with running(shell("sleep 20 & echo last; echo oops >&2; exit 3"), tier) as channel:
        assert ask(channel) == "last"
        with pytest.raises(Foul, match="crashed") as raised:
            ask(channel, seconds=10)
    first, *rest = raised.value.message.splitlines()
    assert (first, rest[-1]) == ("The bot exited with status 3 before the match ended.", "oops")


@pytest.mark.parametrize(
    ("bot", "rule", "words"),
    [
        (shell("kill -SEGV $$"), "crashed", "SIGSEGV"),
        (python("seat.close(); sys.exit(3)", connect="tcp"), "crashed", "status 3"),
        (shell("exit 4")._replace(connect="tcp"), "crashed", "status 4"),
        (shell("exec >&-; sleep 20"), "disconnected", "closed"),
        (shell("echo 'bwrap: cannot mount' >&2; exit 1"), "crashed", "status 1"),
        (program("/no/such/program"), "did-not-start", "/no/such/program"),
        (program("/etc/passwd"), "did-not-start", "denied"),
        (program("true", "a\0b"), "did-not-start", "NUL"),
        (program("true", "a" * 200_000), "did-not-start", "longer"),
        (program("true")._replace(failure="It did not build."), "did-not-start", "build"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_ending_gets_its_own_name(tier, bot, rule, words):
    foul = foul_of(bot, tier)
    assert foul.rule == rule
    assert words in foul.message


def test_a_failure_of_the_host_is_not_a_foul(tier, tmp_path):
    with pytest.raises(RefereeError, match="gone"):
        says(shell("echo hello", folder=tmp_path / "gone"), tier)


def test_a_bot_that_never_reads_or_connects_times_out(tier):
    for connect in ("stdio", "tcp"):
        with (
            running(program("sleep", 20)._replace(connect=connect), tier) as channel,
            pytest.raises(Foul, match="timeout"),
        ):
            ask(channel, bytes(1_000_000), seconds=0.05)


def test_start_up_is_not_charged_as_thinking(tier):
    with running(shell("sleep 0.5; echo up; cat"), tier) as channel:
        assert ask(channel) == "up"
        assert ask(channel, b"go\n", seconds=0.4) == "go"


def test_a_flood_on_stderr_is_drained_and_capped(tier):
    code = "for n in sys.stdin: print('x' * 2**20, 'end', n, file=sys.stderr); print(n, end='')"
    with running(python(code), tier) as channel:
        assert [ask(channel, b"%d\n" % n) for n in range(3)] == ["0", "1", "2"]
        log = channel.close()
    assert len(log) < 70_000
    assert "bytes cut" in log
    assert log.split()[-2:] == ["end", "2"]


def test_scratch_is_new_each_time_and_cleared_away(tier):
    script = 'test -e "$TMPDIR/note" && exit; mkdir -m 0 "$TMPDIR/note" && echo "$TMPDIR"'
    for _ in range(2):
        assert not os.path.exists(says(shell(script), tier) + "/note")


def family(mark, detach):
    """A start script without `exec`, and a child that may leave its session."""
    child = f"{'setsid' if detach else ''} sh -c 'echo up; sleep 20; :' \"$1\""
    return shell(f"({child} &); sleep 20; :", mark)


def test_nothing_remains_after_a_match(tier):
    mark = uuid.uuid4().hex
    with running(family(mark, detach=run.HAS_SUPERVISORS), tier) as channel:
        assert ask(channel) == "up"
        assert len(marked(mark)) >= 2
    assert eventually(lambda: not marked(mark), 0 if run.HAS_SUPERVISORS else 10)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_nothing_remains_after_the_referee(tier, number, tmp_path):
    mark = uuid.uuid4().hex
    code = f"""
import os, signal, time
from referee.proxy.players import launch
from referee.proxy.sandbox import run
from referee.proxy.bot import *
signal.signal(signal.SIGINT, signal.default_int_handler)
run.HAS_SUPERVISORS = {run.HAS_SUPERVISORS}
channel = launch.launch({family(mark, run.HAS_SUPERVISORS)!r}, Limits(), {tier!r})
channel.start_clock(30)
print(channel.read(), flush=True)
time.sleep(30)
"""
    options = {"cwd": ROOT, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-"], text=True, **pipes, **options) as referee:
        referee.stdin.write(code)
        referee.stdin.close()
        assert "up" in referee.stdout.readline()
        assert marked(mark)
        referee.send_signal(number)
    assert eventually(lambda: not marked(mark) and not any(tmp_path.iterdir()))


def test_threads_launch_side_by_side_and_leak_no_descriptor(tier):
    def play(number):
        return says(shell(f"echo {number}; cat"), tier)

    def pipes():
        links = [os.path.realpath(f"/proc/self/fd/{fd}") for fd in os.listdir("/proc/self/fd")]
        return sum("pipe:" in link for link in links)

    before = pipes()
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(play, range(9))) == [str(number) for number in range(9)]
    assert eventually(lambda: pipes() <= before)


def test_a_build_writes_to_its_folder_and_has_a_time_limit(tier, tmp_path):
    def build(script, seconds=30):
        command = Command(("/bin/sh", "-c", script), tmp_path)
        return run.run_confined(command, Limits(), tier, seconds)

    script = "echo 'echo made' > tool; chmod +x tool; ./tool; echo warning >&2; exit 2"
    assert build(script) == (2, "made\nwarning\n", None)
    assert os.access(tmp_path / "tool", os.X_OK)
    assert build("sleep 20", 0.05) == (None, "", "did not finish within 50ms")


def test_the_fallback_imports_nothing_that_only_linux_has():
    code = """
import sys, subprocess, select, os
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "ctypes"]))
for module, name in (select, "poll"), (os, "sched_getaffinity"), (os, "memfd_create"):
    vars(module).pop(name, None)
sys.platform = "darwin"
from referee.proxy.bot import *
from referee.proxy.players.launch import launch
from referee.proxy.sandbox import choose_tier
import referee.admin.doctor.protections, referee.proxy.clock.meter
channel = launch(Bot("", "", "", Command(("echo", "hi"))), Limits(), tier := choose_tier("auto"))
channel.start_clock(30)
print(tier, channel.read())
channel.close()
"""
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.stdout == "none b'hi\\n'\n", done.stderr
