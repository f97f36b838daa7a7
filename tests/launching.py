"""Small bots for the tests of launching. Each is bounded in forks, bytes and seconds."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from referee.engine.foul import Foul
from referee.proxy import procfs
from referee.proxy.bot import Bot, Command, Limits
from referee.proxy.players.launch import launch
from referee.proxy.sandbox import supervised_process
from referee.proxy.sandbox.tiers import obstacle

PYTHON = os.path.realpath(sys.executable)
PRELUDE = "import os, signal, sys, time\n"
SEAT = """
import socket
seat = socket.create_connection((os.environ["REFEREE_HOST"], int(os.environ["REFEREE_PORT"])))
"""


def usable(tier):
    if reason := obstacle(tier):
        pytest.skip(f"{tier}: {reason}")
    return tier


def python(code, *arguments, connect="stdio", folder=None):
    code = PRELUDE + (SEAT if connect == "tcp" else "") + code
    command = Command((PYTHON, "-Sc", code, *map(str, arguments)), folder, (Path(sys.base_prefix),))
    return Bot("bot", "bot", "", command, connect)


def shell(script, *arguments, folder=None):
    return program("/bin/sh", "-c", script, "sh", *arguments, folder=folder)


def program(*argv, folder=None):
    return Bot("bot", "bot", "", Command(tuple(map(str, argv)), folder))


def running(bot, tier, limits=None, env=None, tidying=0.0):
    return contextlib.closing(launch(bot, limits or Limits(), tier, env or {}, tidying))


def in_supervisor(monkeypatch, code):
    """The test gets supervisors of its own, which run this first."""
    boot = supervised_process._SUPERVISOR.replace("from referee", f"exec({code!r}); from referee")
    monkeypatch.setattr(supervised_process, "_SUPERVISOR", boot)
    monkeypatch.setattr(supervised_process, "_idle", {})


@contextlib.contextmanager
def crowded(channel, count):
    """Busy processes on the bot's core."""
    busy = [sys.executable, "-Sc", "import time\nwhile time.process_time() < 3: pass"]
    with contextlib.ExitStack() as crowd:
        for _ in range(count):
            process = crowd.enter_context(subprocess.Popen(busy, start_new_session=True))
            crowd.callback(process.kill)
            os.sched_setaffinity(process.pid, channel._process._cores)
        yield


def ask(channel, question=b"", seconds=30):
    """The bot's next line."""
    channel.start_clock(seconds)
    channel.send(question)
    answer = b""
    try:
        while not answer.endswith(b"\n"):
            answer += channel.read()
    finally:
        channel.stop_clock()
    return answer.decode().strip()


def says(bot, tier, limits=None):
    with running(bot, tier, limits) as channel:
        return ask(channel)


def foul_of(bot, tier, limits=None, seconds=30):
    with running(bot, tier, limits) as channel, pytest.raises(Foul) as raised:
        ask(channel, seconds=seconds)
    return raised.value


def marked(mark):
    """The live processes that have `mark` in their command line."""
    pids = procfs.numbers_in("/proc")
    return [pid for pid in pids if os.fsencode(mark) in procfs.read(f"/proc/{pid}/cmdline")]


def eventually(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()
