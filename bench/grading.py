"""How long a class takes to grade, and whether the time grows in step with its size.

Method. Each student is a copy of the sample course's sound Python bot, with a comment of its own
so that no two share a job. The rubric is `starts` and 20 matches of `clean-play` against
builtin:random, each one battle of at most 60 turns. The figure is the wall time of the whole
`referee grade` command on two cores, in the strongest sandbox that works, from an empty build
cache to the last export. `--full` grades 20 and 200 students. The default grades 2 and 20, and
projects the time for 200 from the cost of each further student.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bench.measure import pinned, report

SUBMISSIONS = Path(__file__).parent.parent / "examples" / "course" / "submissions"
RUBRIC = """
game: squadron
options: {battles: 1, battle-turns: 60}
checks:
  - {name: Starts, kind: starts, points: 5}
  - {name: Plays fairly, kind: clean-play, matches: 20, points: 20}
"""
CLASS, MINUTES, GROWTH = 200, 10, 11


def grade(folder: Path, students: int) -> float:
    start = time.monotonic()
    done = subprocess.run(
        [sys.executable, "-m", "referee", "grade", "rubric.yml", "class", "--out", "out", "--json"],
        cwd=folder,
        env=os.environ | {"REFEREE_CACHE": str(folder / "cache")},
        capture_output=True,
        text=True,
    )
    seconds = time.monotonic() - start
    book = json.loads(done.stdout or "{}")
    if done.returncode or [row["total"] for row in book["grades"]] != [25] * students:
        raise SystemExit(f"grading went wrong: {done.stderr}")
    ran = f"{book['jobs_run']} trials run"
    print(f"{students} students, {ran}, sandbox {book['sandbox']}: {seconds:.1f} s", flush=True)
    return seconds


def time_class(students: int) -> float:
    source = next(SUBMISSIONS.glob("sample-adder*/bot.py")).read_text()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "class").mkdir()
        (folder / "rubric.yml").write_text(RUBRIC)
        for number in range(students):
            (folder / "class" / f"student-{number}.py").write_text(f"{source}# {number}\n")
        seconds = grade(folder, students)
        grade(folder, students)  # A regrade, with nothing to run.
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    many = CLASS if parser.parse_args().full else CLASS // 10
    few = many // 10
    with pinned(2):
        small, large = time_class(few), time_class(many)
    minutes = (large + (CLASS - many) * (large - small) / (many - few)) / 60
    what = f"{CLASS} students" + ("" if many == CLASS else ", projected")
    report(what, f"{minutes:.1f} min", f"about {MINUTES} min", minutes <= MINUTES)
    ratio = large / small
    report(f"{many} students over {few}", f"{ratio:.1f}x", f"at most {GROWTH}x", ratio <= GROWTH)


if __name__ == "__main__":
    main()
