"""How a contest scales: cost per match, memory, the time of `standings`, and two cores against one.

Method. 200 different submissions, each a small shell script, play Squadron through the real
`referee run`, in the strongest sandbox that works. A match is one battle of at most 30 turns. A
`budget` cuts the round-robin to a small size and to ten times that. Cost per match is the wall
time from the first stored match to the last, over their number, so start-up is left out. Memory is
the peak resident size of the largest process of the run, which bounds the coordinator's.
`standings` is timed as a whole command. The speed-up compares --jobs 2 on two cores with --jobs 1
pinned to one, bots included. Linux only. `--full` plays 2,000 and 20,000 matches.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.store.results import Results

BOTS = 200
IDLER = Path(__file__).parent.parent / "examples" / "contest" / "submissions" / "idler.sh"
CONTEST = """
game: squadron
options: {{battles: 1, battle-turns: 30}}
players: bots
budget: {matches}
seed: 1
"""
REFEREE = sys.executable, "-m", "referee"


class Run(NamedTuple):
    out: Path
    ms_per_match: float
    peak_mb: float
    sandbox: str


def run(folder: Path, matches: int, cores: list[int]) -> Run:
    out, file = folder / f"out-{matches}-{len(cores)}", folder / "contest.yml"
    file.write_text(CONTEST.format(matches=matches))
    process = subprocess.Popen(
        [*REFEREE, "run", file, "--out", out, "--jobs", str(len(cores))],
        stdout=subprocess.DEVNULL,
        env=os.environ | {"REFEREE_CACHE": str(folder / "cache")},
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    with Results(out) as results:
        status, sandbox = results.status(), results.settings()["tier"]
        ended = [match.finished for match in results.matches()]
    if process.returncode or (status.matches, status.fouls) != (matches, 0):
        raise SystemExit(f"the contest went wrong: {status}")
    each = 1000 * (max(ended) - min(ended)) / (matches - 1)
    return Run(out, each, usage.ru_maxrss / 1024, sandbox)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    few = 2000 if parser.parse_args().full else 60
    cores = sorted(os.sched_getaffinity(0))[:2]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "bots").mkdir()
        for number in range(BOTS):
            (folder / "bots" / f"bot{number:03}.sh").write_text(f"{IDLER.read_text()}# {number}\n")
        small, alone = run(folder, few, cores), run(folder, few, cores[:1])
        large = run(folder, 10 * few, cores)
        started = time.perf_counter()
        subprocess.run([*REFEREE, "standings", large.out], stdout=subprocess.DEVNULL, check=True)
        standings = time.perf_counter() - started
    print(f"{BOTS} bots, sandbox {large.sandbox}, {len(cores)} cores")
    print(
        f"cost per match: {large.ms_per_match:.1f} ms at {10 * few:,} matches, "
        f"{small.ms_per_match:.1f} ms at {few:,}: "
        f"ratio {large.ms_per_match / small.ms_per_match:.2f} (target 1)"
    )
    print(f"peak memory: {large.peak_mb:.0f} MB, {small.peak_mb:.0f} MB at {few:,} (target < 300)")
    print(f"standings: {standings:.2f} s (target < 5)")
    print(
        f"two jobs: {small.ms_per_match:.1f} ms a match, one job: {alone.ms_per_match:.1f} ms: "
        f"{alone.ms_per_match / small.ms_per_match:.2f} times as fast (target 1.7)"
    )


if __name__ == "__main__":
    main()
