"""A contest in which a third of the bots misbehave, and the referee is killed now and then.

Thirty sandboxed C bots play Squadron through `referee run`, which gets SIGKILL at random moments
and is started again. Every verdict is then compared with what that bot is written to do, every log
is replayed, and the machine is searched for processes and temporary files that the run left.
Descriptors are sampled while it runs. Linux only. `--full` plays 5,000 matches.
"""

import contextlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import referee
from bench.measure import report

RULES_BY_FLAW = {
    "crashes": "crashed",
    "debugs": "malformed-xml",
    "draws-twice": "second-draw",
    "cheats": "false-end",
    "floods": "too-large",
    "sleeps": "timeout",
    "forks": "too-many-processes",
    "hogs": "out-of-memory",
    "chatters": None,
    "detaches": None,
}
SOUND_BOTS = 20
CONTEST = """
game: squadron
options: {{battles: 1, battle-turns: 20}}
players: bots
rounds: 6
budget: {matches}
time: 400ms
memory: 48M
"""
REFEREE = Path(sys.executable).with_name("referee")
LONGEST_RUN = 3600


def write_contest(folder: Path, matches: int) -> None:
    source = Path(__file__).with_name("soak_bot.c").read_text()
    (folder / "bots").mkdir()
    for name in [*RULES_BY_FLAW, *(f"sound{number}" for number in range(SOUND_BOTS))]:
        (folder / "bots" / f"{name}.c").write_text(f'#define FLAW "{name}"\n{source}')
    (folder / "contest.yml").write_text(CONTEST.format(matches=matches))


def processes_of(folder: Path) -> list[Path]:
    """Those with the folder in their environment or command: the referee's, and the bots'."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (
                bytes(folder)
                in (process / "environ").read_bytes() + (process / "cmdline").read_bytes()
            ):
                found.append(process)
    return found


def most_descriptors(folder: Path) -> int:
    counts = [0]
    for process in processes_of(folder):
        with contextlib.suppress(OSError):
            counts.append(len(os.listdir(process / "fd")))
    return max(counts)


def run_with_kills(folder: Path, env: dict[str, str], lifetime: float) -> tuple[int, int]:
    """How often the referee was killed, and the most descriptors that any process held."""
    chance, kills, descriptors = random.Random(1), 0, 0
    give_up = time.monotonic() + LONGEST_RUN
    while time.monotonic() < give_up:
        command: list[str | Path] = [REFEREE, "run", "contest.yml", "--out", "out"]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, cwd=folder, env=env, stdout=quiet, stderr=quiet) as run:
            kill_at = time.monotonic() + chance.uniform(0.2, 1) * lifetime * (1 + kills / 20)
            while run.poll() is None and time.monotonic() < kill_at:
                descriptors = max(descriptors, most_descriptors(folder))
                time.sleep(0.5)
            if run.returncode == 0:
                return kills, descriptors
            if run.returncode:
                sys.exit(f"referee run ended with status {run.returncode}")
            run.kill()
            kills += 1
    sys.exit("the contest did not end")


def is_right(match: dict[str, Any]) -> bool:
    """Whoever misbehaves first is called for it, which ends the match."""
    due = {(p["name"], RULES_BY_FLAW.get(p["name"])) for p in match["players"]}
    called = [(p["name"], p["foul"]["rule"]) for p in match["players"] if p.get("foul")]
    expected = min(1, sum(rule is not None for _, rule in due))
    return not match.get("error") and set(called) <= due and len(called) == expected


def main() -> None:
    full = "--full" in sys.argv
    planned = 5000 if full else 300
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_contest(folder, planned)
        (folder / "tmp").mkdir()
        env = os.environ | {"REFEREE_CACHE": str(folder / "cache"), "TMPDIR": str(folder / "tmp")}
        kills, descriptors = run_with_kills(folder, env, 25 if full else 6)
        time.sleep(1)
        processes, files = processes_of(folder), os.listdir(folder / "tmp")
        matches = list(referee.read_matches(folder / "out"))
        replay = subprocess.run([REFEREE, "verify", folder / "out", "--json"], capture_output=True)
    seatings = {(match["seed"], *(p["name"] for p in match["players"])) for match in matches}
    wrong = [match for match in matches if not is_right(match)]
    fouls = Counter(p["foul"]["rule"] for m in matches for p in m["players"] if p.get("foul"))
    verified = json.loads(replay.stdout)["verified"]
    print(f"The referee was killed {kills} times. Fouls: {dict(fouls)}", *wrong[:5], sep="\n")
    counts = f"{len(matches)} stored, {len(seatings)} distinct, {verified} verified"
    report(
        "Matches", counts, f"{planned} each", {len(matches), len(seatings), verified} == {planned}
    )
    report("Wrong verdicts", str(len(wrong)), "0", not wrong)
    left = f"{len(processes)} processes, {len(files)} temporary files {files[:3] or ''}".rstrip()
    report("Left behind", left, "none", not processes and not files)
    report("Most descriptors in a process", str(descriptors), "under 64", 0 < descriptors < 64)


if __name__ == "__main__":
    main()
