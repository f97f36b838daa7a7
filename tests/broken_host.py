"""Breaks the host under honest bots, in each way and at each stage, and prints what came of it.

It mounts file systems, so it runs only in a mount namespace of its own: see test_host_faults.py.
"""

import contextlib
import json
import os
import resource
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from referee.admin.match.events import Moved
from referee.admin.match.play import play_match
from referee.admin.match.settings import match_settings
from referee.engine.files.errors import RefereeError
from referee.engine.registry import find_game
from referee.proxy import procfs
from referee.proxy.bot import MIB, Limits
from referee.proxy.intake import BotBuilder
from referee.proxy.sandbox import supervised_process
from referee.proxy.sandbox.isolation import syscalls

STAGES = ("before the launch", "in start-up", "in play")
# On every turn it needs its own files, its scratch folder and its interpreter.
PYTHON_BOT = """
import os, sys
print('<REGISTER name="honest"/>')
for line in sys.stdin:
    if line.startswith("<START"):
        print("<TRUE/>")
    elif line.startswith("<TURN"):
        open("book.txt").close()
        path = os.environ["TMPDIR"] + "/notes"
        try:
            with open(path, "wb") as notes:
                notes.write(bytes(3 << 20))
        finally:
            os.remove(path)
        assert os.spawnv(os.P_WAIT, sys.executable, [sys.executable, "-ISc", ""]) == 0
        print('<MOVE text="%s"/>' % line.split('moves="')[1].split()[0])
"""
C_BOT = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    char line[9999];
    setvbuf(stdout, 0, _IOLBF, 0);
    puts("<REGISTER name=\"honest\"/>");
    while (fgets(line, sizeof line, stdin))
        if (!strncmp(line, "<START", 6)) puts("<TRUE/>");
        else if (!strncmp(line, "<TURN", 5))
            printf("<MOVE text=\"%.4s\"/>\n", strstr(line, "moves=\"") + 7);
}
"""


def mount(*arguments):
    subprocess.run(["mount", *map(str, arguments)], check=True)


@contextlib.contextmanager
def covered(path, source):
    mount("--bind", source, path)
    yield
    subprocess.run(["umount", "--lazy", path], check=True)


@contextlib.contextmanager
def full_disk(free):
    space = os.statvfs("disk")
    Path("disk/filler").write_bytes(bytes(space.f_bavail * space.f_frsize - free))
    yield
    os.remove("disk/filler")


@contextlib.contextmanager
def no_inodes():
    with tempfile.TemporaryDirectory() as folder:
        for number in range(os.statvfs(folder).f_ffree):
            Path(folder, str(number)).touch()
        yield


@contextlib.contextmanager
def few_descriptors():
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (3, before[1]))
    yield
    resource.setrlimit(resource.RLIMIT_NOFILE, before)


def supervisors():
    return [each.process for each in supervised_process._all if each.process.poll() is None]


def starve_supervisors():
    for supervisor in supervisors():
        syscalls.set_limit(supervisor.pid, resource.RLIMIT_NOFILE, 5)


def kill_supervisors():
    for supervisor in supervisors():
        supervisor.kill()


def kill_bubblewraps():
    for pid in (supervisor.pid for supervisor in supervisors()):
        for child in procfs.read(f"/proc/{pid}/task/{pid}/children").split():
            if procfs.read(f"/proc/{int(child)}/comm") == b"bwrap\n":
                os.kill(int(child), signal.SIGKILL)


def faults(bots):
    """Each gives a context in which the host is broken, or leaves it to mend itself."""
    return {
        "full disk": lambda: full_disk(0),
        "nearly full disk": lambda: full_disk(2 << 20),
        "no inodes": no_inodes,
        "noexec cache": lambda: covered("cache", "noexec"),
        "cache unmounted": lambda: covered("cache", "empty"),
        "cache pruned": lambda: os.remove(bots[0].command.folder / "book.txt"),
        "tool gone": lambda: covered(os.path.realpath(bots[0].command.argv[0]), "nothing"),
        "no descriptors": few_descriptors,
        "supervisor without descriptors": starve_supervisors,
        "supervisor killed": kill_supervisors,
        "bubblewrap killed": kill_bubblewraps,
    }


def outcome(settings, bots, fault=None, stage=None):
    with contextlib.ExitStack() as mending:
        waiting = [fault]

        def reach(now):
            if now == stage and waiting and (context := waiting.pop()()):
                mending.enter_context(context)

        def observers(match):
            reach("in start-up")
            return [lambda event: isinstance(event, Moved) and reach("in play")]

        reach("before the launch")
        try:
            players = play_match(settings, bots, 1, observers).result.players
        except RefereeError as error:
            return f"failure: {error}"
    return next((f"foul: {player.foul}" for player in players if player.foul), "played")


def main(tier, outer_namespace):
    assert os.readlink("/proc/self/ns/mnt") != outer_namespace
    mount("--make-rshared", "/")  # With its own sandboxes only: `unshare` has cut the host off.
    for name in ("disk", "cache", "noexec", "empty", "python", "c"):
        os.mkdir(name)
    for name, text in {
        "python/bot.py": PYTHON_BOT,
        "python/book.txt": "",
        "c/bot.c": C_BOT,
    }.items():
        Path(name).write_text(text)
    Path("nothing").touch()
    os.environ["REFEREE_CACHE"] = os.path.abspath("cache")
    mount("--bind", "-o", "noexec,private", "cache", "noexec")
    mount("-t", "tmpfs", "-o", "size=8m,nr_inodes=60", "none", "disk")
    tempfile.tempdir = os.path.abspath("disk")

    def build():
        return [BotBuilder(tier).prepare_folder(Path(name)) for name in ("python", "c")]

    settings = match_settings(find_game("chess", {"max-plies": "3"}), 2, sandbox=tier)
    settings = settings._replace(limits=Limits(scratch=4 * MIB))
    bots, outcomes = build(), {}
    for name in faults(bots):
        outcomes[name] = {}
        for stage in STAGES:
            outcomes[name][stage] = outcome(settings, bots, faults(bots)[name], stage)
            if "supervisor without" in name:
                kill_supervisors()
                [supervisor.wait() for supervisor in supervisors()]
            bots = build()
        outcomes[name]["mended"] = outcome(settings, bots)
    print(json.dumps(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
