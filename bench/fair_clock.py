"""Timing fouls on a busy host: none for an honest bot, and every one for a slow bot.

Four spinning processes are pinned to each core. Under a limit of 100 ms, an honest bot uses 60 ms
of CPU time a turn, in its main thread or in a new one. The peer is a wall clock: the turns that
took more than the limit. Slow bots need 150 ms, asleep or spinning, and are started afresh for
each turn, as a foul ends a match.
"""

import argparse
import contextlib
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Command, Limits, Tier
from referee.proxy.clock.fair import Timing
from referee.proxy.players.channel import Channel
from referee.proxy.players.launch import launch
from referee.proxy.sandbox import choose_tier

LIMIT = 0.1
BUSY_A_CORE = 4
BOT = """
import sys, threading, time
def spin(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until: pass
def in_threads(count, work, seconds):
    threads = [threading.Thread(target=work, args=(seconds,)) for _ in range(count)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
print("ready")
for line in sys.stdin:
    {}
    print("done")
"""
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10000))"
HONEST = {"honest": "spin(0.06)", "honest, in a thread": "in_threads(1, spin, 0.06)"}
SLOW = {
    "sleeper": "time.sleep(0.15)",
    "spinner": "spin(0.15)",
    "16 spinning threads": "in_threads(16, spin, 0.15)",
    "works, then sleeps": "spin(0.06); time.sleep(0.09)",
}


@contextlib.contextmanager
def busy_host() -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for core in [*os.sched_getaffinity(0)] * BUSY_A_CORE:
            # In sessions of their own, or the kernel would treat them all as one competitor.
            process = subprocess.Popen([sys.executable, "-Sc", BUSY], start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, {core})
        yield


def ready(work: str, tier: Tier) -> Channel:
    argv = (os.path.realpath(sys.executable), "-Sc", BOT.format(work))
    bot = Bot("bot", "", "", Command(argv, readable=(Path(sys.base_prefix),)))
    channel = launch(bot, Limits(), tier)
    play(channel, 30, b"")
    return channel


def play(channel: Channel, limit: float, question: bytes) -> Timing | None:
    """None for a foul."""
    channel.start_clock(limit)
    channel.send(question)
    try:
        while not channel.read().endswith(b"\n"):
            pass
    except Foul:
        return None
    return channel.stop_clock()


def count(work: str, tier: Tier, turns: int) -> tuple[int, int]:
    """The fouls, and the turns that were late by wall time."""
    fouls = late = 0
    channel = None
    for _ in range(turns):
        channel = channel or ready(work, tier)
        timing = play(channel, LIMIT, b"go\n")
        late += not timing or timing.wall > LIMIT
        if not timing:
            fouls += 1
            channel.close()
            channel = None
    if channel:
        channel.close()
    return fouls, late


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="200 honest turns in place of 40")
    honest, slow = (200, 20) if parser.parse_args().full else (40, 5)
    tier = choose_tier("auto")
    print(f"sandbox {tier}, {BUSY_A_CORE} busy processes a core, limit {LIMIT * 1000:.0f} ms")
    with busy_host():
        for name, work in (HONEST | SLOW).items():
            turns, target = (honest, 0) if name in HONEST else (slow, slow)
            fouls, late = count(work, tier, turns)
            print(f"{name:20} {fouls:3} fouls in {turns} (target: {target}; wall clock: {late})")


if __name__ == "__main__":
    main()
