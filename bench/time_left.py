"""A search that stops by `time_left()` gets the same work done on a busy host.

A function bot searches Othello for its whole limit of 1 s, in the sandbox, on one core. The busy
host has four spinning processes on that core. The peer is the same search, stopped by the wall
clock.
"""

import argparse
import re
import statistics
import tempfile
from pathlib import Path

import referee
from bench.fair_clock import busy_host
from bench.measure import pinned, report

BUSY_A_CORE = 4
BOT = """
import time

searches = {searches}


def search(state, depth, has_time):
    nodes = 1
    for move in state.moves() if depth else ():
        if not has_time():
            break
        nodes += search(state.after(move), depth - 1, has_time)
    return nodes


def choose_move(state, turn):
    global searches
    if searches:
        searches -= 1
        until = time.monotonic() + turn.time_left()
        print("nodes", search(state, 12, lambda: {has_time}))
    return turn.moves[0]
"""
BY_TIME_LEFT, BY_THE_WALL = "turn.time_left() > 0", "time.monotonic() < until"


def nodes_a_turn(has_time: str, busy: int, searches: int) -> tuple[float, int]:
    """The mean, and how many fouls there were."""
    with tempfile.TemporaryDirectory() as folder, busy_host(busy):
        bot, log = Path(folder, "bot.py"), Path(folder, "match.xml")
        bot.write_text(BOT.format(searches=searches, has_time=has_time))
        result = referee.play_match("othello", [bot, "builtin:random"], seed=1, time="1s", log=log)
        counts = re.findall(r"nodes (\d+)", log.read_text(encoding="utf-8"))
    fouls = sum(bool(player["foul"]) for player in result["players"])
    return statistics.fmean(map(int, counts or [0])), fouls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="20 searches a match, not 5")
    parser.add_argument("--searches", type=int, default=5)
    arguments = parser.parse_args()
    searches = 20 if arguments.full else arguments.searches
    with pinned():
        (idle, early), (busy, late), (wall_idle, _), (wall_busy, _) = (
            nodes_a_turn(has_time, load, searches)
            for has_time in (BY_TIME_LEFT, BY_THE_WALL)
            for load in (0, BUSY_A_CORE)
        )
    figure = f"{busy / idle:.0%} of {idle:,.0f}; by the wall clock, {wall_busy / wall_idle:.0%}"
    report("nodes a turn on a busy host", figure, "at least 80%", busy >= 0.8 * idle)
    report("fouls", str(early + late), "0", not early + late)


if __name__ == "__main__":
    main()
