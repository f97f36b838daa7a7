"""What the sandbox adds to starting a bot, and what the channel adds to a turn.

The bot is `cat`, which starts at once. A start runs from the launch until the first echo comes
back. The floors are the same exchange through a plain `subprocess.Popen`, and through bubblewrap
with no options but its namespaces. A game starts two bots, has each echo 50 lines on the clock,
and ends both. What TCP adds is the difference between two such bots started by bash.
The ways take turns, pinned to one core, and medians are shown.
"""

import argparse
import os
import socket
import statistics
import subprocess
import time
from collections.abc import Callable
from functools import partial

from referee.proxy.bot import Bot, Command, Limits, Tier
from referee.proxy.players.channel import Channel
from referee.proxy.players.launch import launch
from referee.proxy.sandbox import tiers

CAT = Bot("cat", "cat", "", Command(("/bin/cat",)))
BASH = {
    "stdio": CAT._replace(command=Command(("/bin/bash", "-c", "exec /bin/cat"))),
    "tcp": CAT._replace(
        command=Command(("/bin/bash", "-c", "exec /bin/cat <>/dev/tcp/{host}/{port} >&0")),
        connect="tcp",
    ),
}
BARE = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "--dev", "/dev"]
LINE = b"<MOVE text='e2e4'/>\n"


def plain_start(prefix: list[str]) -> float:
    began = time.perf_counter()
    ours, theirs = socket.socketpair()
    end = theirs.fileno()
    with subprocess.Popen([*prefix, "/bin/cat"], stdin=end, stdout=end), ours, theirs:
        ours.sendall(LINE)
        ours.recv(100)
        return time.perf_counter() - began


def plain_turn() -> float:
    pipe = subprocess.PIPE
    with subprocess.Popen(["/bin/cat"], stdin=pipe, stdout=pipe, bufsize=0) as cat:
        assert cat.stdin and cat.stdout
        times = []
        for _ in range(2):  # The first batch covers the start.
            began = time.perf_counter()
            for _ in range(500):
                cat.stdin.write(LINE)
                cat.stdout.read(100)
            times.append(time.perf_counter() - began)
    return times[1] / 500


def exchange(channel: Channel) -> None:
    channel.start_clock(5)
    channel.send(LINE)
    channel.read()
    channel.stop_clock()


def start(tier: Tier, bot: Bot = CAT) -> float:
    began = time.perf_counter()
    channel = launch(bot, Limits(), tier)
    exchange(channel)
    seconds = time.perf_counter() - began
    channel.close()
    return seconds


def turn(tier: Tier) -> float:
    channel = launch(CAT, Limits(), tier)
    exchange(channel)
    began = time.perf_counter()
    for _ in range(500):
        exchange(channel)
    seconds = time.perf_counter() - began
    channel.close()
    return seconds / 500


def game(tier: Tier) -> float:
    began = time.perf_counter()
    channels = [launch(CAT, Limits(), tier) for _ in range(2)]
    for channel in channels * 50:
        exchange(channel)
    for channel in channels:
        channel.close()
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="200 rounds in place of 30")
    rounds = 200 if parser.parse_args().full else 30
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    working = [tier for tier in tiers.STRONGEST_FIRST if not tiers.obstacle(tier)]
    ways: dict[str, Callable[[], float]] = {"Popen": partial(plain_start, []), "pipe": plain_turn}
    if "bwrap" in working:
        ways["bare"] = partial(plain_start, BARE)
    for tier in working:
        ways |= {f"{way.__name__} {tier}": partial(way, tier) for way in (start, turn, game)}
        ways |= {f"{line} {tier}": partial(start, tier, bot) for line, bot in BASH.items()}
    samples = [{name: way() for name, way in ways.items()} for _ in range(rounds)]
    ms = {name: 1000 * statistics.median(sample[name] for sample in samples) for name in ways}
    print(f"floors: start {ms['Popen']:.1f} ms, turn {1000 * ms['pipe']:.1f} µs")
    if "bare" in ms:
        print(f"bare bubblewrap adds {ms['bare'] - ms['Popen']:.1f} ms to a start")
    for tier in working:
        print(
            f"{tier:8}  adds {ms[f'start {tier}'] - ms['Popen']:4.1f} ms to a start (target: 15)"
            f", and {ms[f'tcp {tier}'] - ms[f'stdio {tier}']:3.1f} more on TCP"
            f"  game {ms[f'game {tier}']:4.1f} ms (target: 66, with the rules)"
            f"  turn {1000 * ms[f'turn {tier}']:4.1f} µs"
        )


if __name__ == "__main__":
    main()
