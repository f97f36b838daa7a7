"""Starts and kills the referee, and keeps watch on what it stores and what it leaves."""

import ctypes
import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Any

REFEREE = Path(sys.executable).with_name("referee")

_SET_CHILD_SUBREAPER = 36
_LONGEST_WAIT = 600
_TIME_TO_CLEAR_UP = 10
_DESCRIPTORS_EVERY = 0.5


class Host:
    def __init__(self, folder: Path) -> None:
        self.folder, self.out, self.chance = folder, folder / "out", Random(folder.name)
        self.kills = self.descriptors = self.left_running = 0
        self.seen: set[tuple[Any, ...]] = set()  # Every match that was stored at any kill.
        self._sampled = 0.0
        (folder / "tmp").mkdir(parents=True)
        # Whatever the referee leaves then becomes our child, so that nothing can be overlooked.
        if ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
            sys.exit("this system does not let the soak adopt orphans")

    @contextmanager
    def running(self, *words: str) -> Iterator[None]:
        """The referee gets SIGKILL at the end of the block, unless it has ended."""
        jobs = "1" if self.kills % 8 == 1 else "2"  # One plays in the command's own process.
        places = {"REFEREE_CACHE": str(self.folder / "cache"), "TMPDIR": str(self.folder / "tmp")}
        with (self.folder / "said.txt").open("w") as said:
            self.process = subprocess.Popen(
                [REFEREE, *words, "--out", "out", "--jobs", jobs],
                cwd=self.folder,
                env=os.environ | places,
                stdout=said,
                stderr=said,
                start_new_session=True,
            )
        try:
            yield
        finally:
            self.process.kill()
            status = self.process.wait()
            self._clear_up()
        if status not in (0, -signal.SIGKILL):
            sys.exit(f"referee {words[0]} ended with status {status}:\n{self.said()[-3000:]}")
        self.kills += status != 0
        if self.seen or self.count("matches"):
            self.seen |= self.matches()

    def said(self) -> str:
        return (self.folder / "said.txt").read_text()

    def wait_for(self, condition: Callable[[], object]) -> None:
        """Or for the referee to end."""
        deadline = time.monotonic() + _LONGEST_WAIT
        while self.process.poll() is None and not condition():
            if (now := time.monotonic()) > deadline:
                sys.exit(f"the referee is stuck:\n{self.said()[-3000:]}")
            if now > self._sampled + _DESCRIPTORS_EVERY:
                self._sampled = now
                self._count_descriptors()
            time.sleep(0.03)

    def wait_for_matches(self, due: float) -> None:
        self.wait_for(lambda: self.count("matches") >= due)

    def kills_at_start(self) -> bool:
        """One kill in five comes at any moment of the start: building, pairing or resuming."""
        if early := self.chance.random() < 0.2:
            time.sleep(self.chance.uniform(0.2, 1.5))
        return early

    def next_kill(self, matches: int, kills: int) -> float:
        """The number of stored matches at which it comes, to spread the `kills` over `matches`."""
        stored = self.count("matches")
        share = (matches - stored) / (kills - self.kills + 1)
        return stored + max(1, self.chance.uniform(0.5, 1.3) * share)

    def matches(self) -> set[tuple[Any, ...]]:
        return set(self.rows("SELECT id, finished, result FROM matches"))

    def rows(self, query: str) -> list[Any]:
        """A query that fails must end the soak, or a check for no rows would pass."""
        address = f"file:{self.out}/results.db?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as sql:
            return sql.execute(query).fetchall()

    def count(self, table: str) -> int:
        """For waiting on the referee. It is 0 while the store is not there, or is being opened."""
        with suppress(sqlite3.OperationalError):
            return int(self.rows(f"SELECT count(*) FROM {table}")[0][0])
        return 0

    def _count_descriptors(self) -> None:
        for pid in _descendants():
            with suppress(OSError):
                self.descriptors = max(self.descriptors, len(os.listdir(f"/proc/{pid}/fd")))

    def _clear_up(self) -> None:
        deadline = time.monotonic() + _TIME_TO_CLEAR_UP
        while _has_children() and time.monotonic() < deadline:
            time.sleep(0.02)
        for pid in _descendants():
            self.left_running += 1
            with suppress(OSError):
                print("Left running:", Path(f"/proc/{pid}/cmdline").read_bytes()[:300])
                os.kill(pid, signal.SIGKILL)


def _has_children() -> bool:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
        return True
    return False


def _descendants() -> list[int]:
    children = defaultdict(list)
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_bytes().rpartition(b")")[2].split()[:2]
            if state != b"Z":
                children[int(parent)].append(int(stat.parent.name))
    found = children[os.getpid()]
    for pid in found:  # It grows meanwhile.
        found += children[pid]
    return found
