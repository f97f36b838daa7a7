"""For each line `WAY SECONDS`, spends that long in that way, and answers."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable


def spin(seconds: float, clock: Callable[[], float] = time.process_time) -> None:
    until = clock() + seconds
    while clock() < until:
        pass


def in_threads(seconds: float) -> None:
    threads = [
        threading.Thread(target=spin, args=(seconds / 16, time.thread_time)) for _ in range(16)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


def in_children(seconds: float) -> None:
    """Each lives for 2 ms, and leaves no account of its CPU time."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for _ in range(round(seconds / 0.002)):
        if not (child := os.fork()):
            spin(0.002)
            os._exit(0)
        while os.path.exists(f"/proc/{child}"):
            os.sched_yield()


def work_then_sleep(seconds: float) -> None:
    spin(seconds / 2)
    time.sleep(seconds / 2)


WAYS: dict[str, Callable[[float], None]] = {
    "cpu": spin,
    "wall": lambda seconds: spin(seconds, time.monotonic),
    "sleep": time.sleep,
    "threads": in_threads,
    "children": in_children,
    "both": work_then_sleep,
}
for line in sys.stdin:
    way, amount = line.split()
    WAYS[way](float(amount))
    print("done")
