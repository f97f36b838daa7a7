"""However the host breaks, an honest bot gets no foul, and it plays once the host is mended."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from referee.engine.files.errors import RefereeError
from referee.engine.foul import Foul
from referee.proxy.players.player import ProxyPlayer
from tests.launching import foul_of, in_supervisor, python, running, says, shell, usable
from tests.support import ROOT

UNSHARE = ["unshare", "--mount", "--propagation", "private"]
UNSHARE += ["--map-root-user"] if os.geteuid() else []
# The faults that must have stopped a match at some stage, or they were not felt at all.
FELT = {"noexec cache", "cache unmounted", "cache pruned", "tool gone", "no descriptors"}
FELT |= {"supervisor without descriptors", "supervisor killed"}
FELT_IN = {
    "bwrap": {"bubblewrap killed"},
    "landlock": {"full disk", "nearly full disk", "no inodes"},
}


@pytest.mark.parametrize("tier", FELT_IN)
def test_a_broken_host_costs_an_honest_bot_nothing(tier, tmp_path):
    if not shutil.which("cc") or subprocess.call([*UNSHARE, "true"]):
        pytest.skip("needs a C compiler, and a mount namespace of its own")
    namespace = os.readlink("/proc/self/ns/mnt")
    command = [*UNSHARE, sys.executable, "-m", "tests.broken_host", usable(tier), namespace]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    outcomes = json.loads(subprocess.check_output(command, cwd=tmp_path, env=env, timeout=280))
    for fault, stages in outcomes.items():
        assert stages.pop("mended") == "played", fault
        assert [each for each in stages.values() if each.startswith("foul")] == [], fault
    felt = {fault for fault, stages in outcomes.items() if set(stages.values()) != {"played"}}
    assert felt >= FELT | FELT_IN[tier]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'cannot load libjvm.so' >&2; exit 1", "libjvm.*referee doctor"),
        ("echo 'Error occurred during initialization of VM'; exit 1", "initialization of VM"),
        ("sleep 9", "`startup`"),
    ],
)
def test_a_failure_that_the_control_shares_is_ours(script, words):
    bot = shell(script)._replace(controls=lambda: [shell(script)])
    with running(bot, "none") as channel, pytest.raises(RefereeError, match=words):
        (player := ProxyPlayer("bot", channel)).start_clock(0.2)
        player.receive()
    bot = bot._replace(controls=lambda: [shell("echo hello")])
    with running(bot, "none") as channel, pytest.raises(Foul):
        (player := ProxyPlayer("bot", channel)).start_clock(0.2)
        player.receive()


@pytest.mark.parametrize(
    ("flag", "kind", "most", "code"),
    [
        ("n", "NOFILE", 100, "files = [open('/dev/null') for _ in range(200)]"),
        ("f", "FSIZE", 1 << 20, "open('model', 'wb').write(bytes(2 << 20))"),
        ("v", "AS", 200 << 20, "table = bytearray(300 << 20)"),
    ],
)
def test_a_ulimit_below_a_bots_own_limits_is_ours(flag, kind, most, code, monkeypatch):
    in_supervisor(monkeypatch, f"import resource as r; r.setrlimit(r.RLIMIT_{kind}, [{most}] * 2)")
    with pytest.raises(RefereeError, match=f"ulimit -{flag}"):
        says(python(f"{code}; print('fine')"), "none")
    assert foul_of(python("1 / 0"), "none").rule == "crashed"
