"""How long the command takes: `--help`, one test case, and 1,000 cases.

Wall time of the installed command, pinned to one core, as the median of several runs. The floor
is a Python that starts and does nothing. The 1,000 cases are copies of the Squadron ones.
"""

import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.measure import pinned, report

CASES = sorted((Path(__file__).parent.parent / "test-cases" / "squadron").glob("[!p]*/*.xml"))


def seconds(*command: str | Path, runs: int = 9) -> float:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=env)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def main() -> None:
    referee = Path(sys.executable).with_name("referee")
    with pinned(), tempfile.TemporaryDirectory() as folder:
        for number, case in enumerate(itertools.islice(itertools.cycle(CASES), 1000)):
            shutil.copy(case, Path(folder, f"{number}.xml"))
        bare = seconds(sys.executable, "-c", "")
        for what, taken, target in (
            ("referee --help", seconds(referee, "--help"), 0.3),
            ("One test case", seconds(referee, "test", CASES[0]), 0.3),
            ("1,000 test cases", seconds(referee, "test", folder, runs=3), 2),
        ):
            figure = f"{taken:.2f} s, {taken / bare:.0f} times a bare Python's {bare:.3f} s"
            report(what, figure, f"about {target} s", taken <= target)


if __name__ == "__main__":
    main()
