"""Contests and a ladder in which many bots misbehave, and the referee is killed now and then.

| Part | Plays |
|---|---|
| programs | Squadron between C bots, with a new process in every match |
| reuse | Chess between UCI engines and bots that offer reuse, some of which fail between matches |
| functions | Othello between function bots that import NumPy, and look for notes that they left |
| ladder | Othello between uploads of the last two kinds |

The real command gets SIGKILL at random moments, and is started again. After each kill, every
process that it started must end by itself. A bot says on stderr which rule it is about to break,
and every verdict is compared with that. Every log is replayed, and descriptors are sampled.
Linux only. `--full` plays 5,000 matches with 100 kills. The exit status is 1 if a check fails.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from bench.soak_parts import contests
from bench.soak_parts.host import Host
from bench.soak_parts.ladder import ladder

# Each part's matches and kills under --full. Otherwise it has a tenth.
PARTS = {
    "programs": (contests.programs, 1400, 20),
    "reuse": (contests.reuse, 2200, 40),
    "functions": (contests.functions, 800, 20),
    "ladder": (ladder, 600, 20),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="The soak test.")
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--keep", action="store_true", help="leave the folders, to look into")
    args = parser.parse_args()
    scale, stored, killed, failed = 1 if args.full else 10, 0, 0, []
    with tempfile.TemporaryDirectory(prefix="referee-soak-") as scratch:
        folder = Path(tempfile.mkdtemp(prefix="referee-soak-") if args.keep else scratch)
        for name in [args.only] if args.only else PARTS:
            (part, matches, kills), started = PARTS[name], time.monotonic()
            print(f"{name}, in {folder / name}" if args.keep else name, flush=True)
            if not part(host := Host(folder / name), matches // scale, kills // scale).passed:
                failed.append(name)
            stored, killed = stored + host.count("matches"), killed + host.kills
            print(f"  Took {time.monotonic() - started:.0f} s", flush=True)
    print(f"In all, {stored:,} matches and {killed} kills.")
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
