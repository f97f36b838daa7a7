"""The faults of docs/robustness.md that show only in a whole match, or on a real host."""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import time
import uuid

import pytest

from referee.admin.match.starvation import host_share
from referee.proxy.clock.meter import sees_delays
from tests.launching import ask, crowded, eventually, marked, program, python, running, usable
from tests.players import CONNECT_FOUR
from tests.support import REFEREE, ROOT, referee_json

REGISTER = "echo '<REGISTER name=\"bot\"/>'"
SEATED = f"{REGISTER}; echo '<TRUE/>'; read -r welcome; read -r hand; read -r turn"


def script(text, mark="sh"):
    """The shell joins the halves of the mark, so that only the bot's children carry it."""
    halves = f"{mark[:1]}''{mark[1:]}"
    return shlex.join(["sh", "-c", text.replace("MARK", halves)])


@contextlib.contextmanager
def started(*arguments, cwd):
    with subprocess.Popen(
        [REFEREE, *map(str, arguments)],
        cwd=cwd,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("tier", ["bwrap", "landlock", "none"])
def test_each_failure_in_mid_turn_gets_its_own_foul_and_the_others_play_on(tier, tmp_path):
    mark = uuid.uuid4().hex
    unflushed = tmp_path / "unflushed.py"
    unflushed.write_text((ROOT / "tests/bots/plain.py").read_text().replace(", flush=True", ""))
    failures = [
        "printf '<TURN-GET'; sleep 20",
        "sleep 1.3; echo '<TURN-GET-A-CARD-FROM-DECK/>'; sleep 20",
        "printf '<RET>'; head -c 100000000 /dev/zero | tr '\\0' a",
        "setsid sh -c 'sleep 20; :' MARK & echo 'last words' >&2; exit 3",
    ]
    bots = [*(script(f"{SEATED}; {failure}", mark) for failure in failures), unflushed, unflushed]
    options = ["--time", "300ms", "-o", "battles=1", "-o", "battle-turns=9", "--seed", 1]
    result = referee_json(
        "play", "squadron", *bots, *options, "--sandbox", usable(tier), cwd=tmp_path
    )
    fouls = [player["foul"] for player in result["players"]]
    rules = [foul and foul["rule"] for foul in fouls]
    assert rules == ["timeout", "timeout", "too-large", "crashed", None, None]
    assert re.search("Only '<TURN-GET' arrived.*flush", fouls[0]["message"])
    assert re.search("(?s)status 3.*last words", fouls[3]["message"])
    assert result["turns"] >= 4
    assert not marked(mark)


def test_two_bots_that_start_too_slowly_both_lose(tmp_path):
    slow = script(f"sleep 1.9; {SEATED}")
    result = referee_json("play", CONNECT_FOUR, slow, slow, "--startup", "1s", cwd=tmp_path)
    assert [player["foul"]["rule"] for player in result["players"]] == ["startup-timeout"] * 2


def test_a_referee_that_is_stopped_in_mid_turn_calls_no_foul(tmp_path):
    mark = uuid.uuid4().hex
    thinks = "sh -c 'sleep 0.5; :' MARK; echo '<RESIGN/>'; sleep 20"
    bots = script(f"{SEATED}; {thinks}", mark), script(SEATED)
    with started("play", CONNECT_FOUR, *bots, "--time", "1s", "--json", cwd=tmp_path) as referee:
        assert eventually(lambda: marked(mark) or referee.poll() is not None, 60)
        referee.send_signal(signal.SIGSTOP)
        time.sleep(1.1)
        referee.send_signal(signal.SIGCONT)
        players = json.loads(referee.communicate()[0])["players"]
    assert [(p["outcome"], p["foul"]) for p in players] == [("defeat", None), ("victory", None)]


def test_ctrl_c_ends_a_match_quietly_and_leaves_nothing(tmp_path):
    mark = uuid.uuid4().hex
    bots = script(f"{SEATED}; setsid sh -c 'sleep 20; :' MARK & sleep 20", mark), script(SEATED)
    with started("play", CONNECT_FOUR, *bots, "--time", "30s", cwd=tmp_path) as referee:
        assert eventually(lambda: marked(mark), 60)
        os.killpg(referee.pid, signal.SIGINT)
        output, errors = referee.communicate()
    assert (referee.returncode, output, "Traceback" in errors) == (130, "", False)
    assert not marked(mark)


def test_a_bot_that_never_reads_holds_up_no_other():
    with running(program("sleep", 20), "none") as deaf, running(program("cat"), "none") as other:
        deaf.start_clock(30)
        deaf.send(bytes(10_000_000))
        assert ask(other, b"hello\n") == "hello"
        assert deaf.stop_clock().wall < 19


@pytest.mark.skipif(not sees_delays(), reason="this kernel keeps no scheduler statistics")
def test_a_crowded_core_is_not_charged_to_the_bot():
    code = """
print("up")
for line in sys.stdin:
    until = time.process_time() + 0.04
    while time.process_time() < until: pass
    print("done")
"""
    with running(python(code), "none") as channel, crowded(channel, 4):
        assert ask(channel) == "up"
        timings = []
        for _ in range(3):
            channel.start_clock(0.1)
            channel.send(b"\n")
            while not channel.read().endswith(b"\n"):
                pass
            timings.append(channel.stop_clock())
    assert sum(timing.wall for timing in timings) > 0.3  # A wall clock would have called a foul.
    assert host_share(timings) > 0.5


def test_the_page_names_tests_that_exist():
    rows = re.findall(r"(?m)^\|.*", (ROOT / "docs/robustness.md").read_text())
    rows = [row for row in rows if "---" not in row and "| Tests |" not in row]
    defined = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    assert len(rows) >= 15
    for row in rows:
        names = re.findall(r"`(test_\w+)`", row)
        assert names, row
        assert [name for name in names if f"def {name}(" not in defined] == []
