"""Timing fouls on an idle and on a loaded host: none for honest bots, and all for slow ones.

Bots in Python, Java, Node and Go are built and confined as submissions are, and one plays on each
core. The loaded host has two spinning processes pinned to each core. An honest bot has 50 ms for a
turn. It spends 90% of that on one turn in ten, and a random part, mostly small, on the others: by
its CPU time, by the wall clock, or asleep. The peer is a wall clock: the turns that took more than
the limit. A slow bot has 100 ms and needs 150, and is started afresh for each turn.
"""

import argparse
import contextlib
import os
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from referee.engine.files.units import TimeControl
from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Limits, Tier
from referee.proxy.clock.fair import Timing, tidying_time
from referee.proxy.intake import BotBuilder
from referee.proxy.players.channel import Channel
from referee.proxy.players.launch import launch
from referee.proxy.sandbox import choose_tier

LANGUAGES = ("python", "java", "node", "go")
HONEST_LIMIT, SLOW_LIMIT, SLOW_NEED = 0.05, 0.1, 0.15
HONEST_WAYS = ("cpu", "wall", "sleep")
SLOW_WAYS = dict.fromkeys(LANGUAGES, ("cpu", "sleep")) | {
    "python": ("cpu", "sleep", "both", "threads", "children")
}
TURNS_A_MATCH = 500
BUSY_A_CORE = 2
BUSY = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10000))"


class Job(NamedTuple):
    bot: Bot
    tier: Tier
    limit: float
    turns: Sequence[tuple[str, float]]


@contextlib.contextmanager
def busy_host(processes_a_core: int) -> Iterator[None]:
    with contextlib.ExitStack() as stack:
        for core in [*os.sched_getaffinity(0)] * processes_a_core:
            # In sessions of their own, or the kernel would treat them all as one competitor.
            process = subprocess.Popen([sys.executable, "-Sc", BUSY], start_new_session=True)
            stack.enter_context(process)
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, {core})
        yield


def ask(channel: Channel, limit: float, way: str, seconds: float) -> Timing:
    channel.start_clock(limit)
    channel.send(f"{way} {seconds:.6f}\n".encode())
    while not channel.read().endswith(b"\n"):
        pass
    return channel.stop_clock()


def play(job: Job) -> Counter[str]:
    """A foul ends a match, and the next turn begins another."""
    counts: Counter[str] = Counter()
    while counts["turns"] < len(job.turns):
        channel = launch(job.bot, Limits(), job.tier, {}, tidying_time(TimeControl(job.limit)))
        with contextlib.closing(channel):
            for way in HONEST_WAYS:  # Start-up, in which a runtime loads its code.
                ask(channel, 30, way, 0.02)
            foul = None
            while not foul and counts["turns"] < len(job.turns):
                way, seconds = job.turns[counts["turns"]]
                try:
                    is_late = ask(channel, job.limit, way, seconds).wall > job.limit
                except Foul as raised:
                    foul, is_late = raised, True
                counts.update(turns=1, late=is_late, fouls=bool(foul))
                if bool(foul) != (seconds > job.limit):
                    print(
                        f"  wrong: {job.bot.name}, {way} for {seconds:.4f} s: {foul or 'no foul'}"
                    )
    return counts


def honest_jobs(bot: Bot, tier: Tier, turns: int) -> Iterator[Job]:
    chance = random.Random(1)
    shares = [0.9 * (chance.random() ** 8 if turn % 10 else 1) for turn in range(turns)]
    plan = [(chance.choice(HONEST_WAYS), share * HONEST_LIMIT) for share in shares]
    for first in range(0, turns, TURNS_A_MATCH):
        yield Job(bot, tier, HONEST_LIMIT, plan[first : first + TURNS_A_MATCH])


def slow_jobs(bot: Bot, tier: Tier, turns: int) -> Iterator[Job]:
    for way in SLOW_WAYS[bot.name]:
        yield Job(bot, tier, SLOW_LIMIT, [(way, SLOW_NEED)] * turns)


def report(title: str, pool: ProcessPoolExecutor, jobs: Iterable[Job], is_slow: bool) -> None:
    jobs = list(jobs)
    totals = {language: Counter[str]() for language in LANGUAGES}
    for job, counts in zip(jobs, pool.map(play, jobs), strict=True):
        totals[job.bot.name].update(counts)
    for language, total in totals.items():
        figures = f"{total['fouls']:3} fouls in {total['turns']:5,}"
        peers = f"target: {total['turns'] if is_slow else 0}; wall clock: {total['late']:,}"
        print(f"{title:20} {language:6} {figures} ({peers})", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20,000 honest turns a host, not 800")
    honest, slow = (5000, 10) if parser.parse_args().full else (200, 1)
    tier = choose_tier("auto")
    builder, folder = BotBuilder(tier), Path(__file__).with_name("clock_bots")
    bots = [builder.prepare_folder(folder / language, language) for language in LANGUAGES]
    print(f"sandbox {tier}", flush=True)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for host, load in ("idle", 0), ("loaded", BUSY_A_CORE):
            began = time.monotonic()
            with busy_host(load):
                jobs = (job for bot in bots for job in honest_jobs(bot, tier, honest))
                report(f"{host} host, honest", pool, jobs, is_slow=False)
                jobs = (job for bot in bots for job in slow_jobs(bot, tier, slow))
                report(f"{host} host, slow", pool, jobs, is_slow=True)
            print(f"{time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
