"""This machine's pool: workers as child processes on pipes.

No stock pool passes the pool's tests. With concurrent.futures and loky, one dead worker fails the
jobs of the others, and workers outlive a killed parent. Pebble ends a job on Ctrl-C before it has
tidied up. Unless they fork, concurrent.futures and pebble also run the caller's script again.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue

from referee.admin.series.pools.pool import InlinePool, Pool, Reply, Task
from referee.admin.series.pools.worker import GRACE, receive, send
from referee.engine.files.errors import RefereeError
from referee.proxy import IMPORT_ROOT

# Referee is imported first, so that nothing on the caller's path can shadow it.
_BOOT = """
import sys
sys.path.insert(0, sys.argv[1])
from referee.admin.series.pools.worker import serve
sys.path[:] = sys.argv[3:]
serve(float(sys.argv[2]))
"""
_KEEP_SECONDS = 60.0

_Deliver = Callable[["_Worker", bytes | None], None]  # None says that the worker has gone.


def local_pool(jobs: int | None = None) -> Pool:
    """Runs `jobs` at a time, by default one for each core that this process may use."""
    size = jobs or usable_cores()
    return InlinePool() if size == 1 else ProcessPool(size)


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


class _Worker:
    def __init__(self, deliver: _Deliver, keep_seconds: float) -> None:
        arguments = IMPORT_ROOT, keep_seconds, *sys.path
        try:
            # In a group of its own, so that Ctrl-C cannot pass for a failed job or a crashed bot.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, *map(str, arguments)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise RefereeError(f"cannot start a worker: {error}") from error
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = self._process.stdin, self._process.stdout
        threading.Thread(target=self._listen, args=(deliver,), daemon=True).start()

    def _listen(self, deliver: _Deliver) -> None:
        with self._replies:
            while (data := receive(self._replies)) is not None:
                deliver(self, data)
        deliver(self, None)

    def give(self, data: bytes) -> None:
        with suppress(OSError):  # `_listen` reports a dead worker.
            send(self._requests, data)

    def stop(self) -> None:
        with suppress(OSError):
            self._requests.close()

    def reap(self) -> int:
        self.stop()
        try:
            return self._process.wait(GRACE + 1)
        except subprocess.TimeoutExpired:
            self._process.kill()
            return self._process.wait()


class ProcessPool(Pool):
    """Starts workers as they are needed, up to `size`."""

    def __init__(self, size: int, keep_seconds: float = _KEEP_SECONDS) -> None:
        self.size, self._keep_seconds = size, keep_seconds
        self._inbox: SimpleQueue[tuple[_Worker, bytes | None]] = SimpleQueue()
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, Task] = {}

    def _start(self, task: Task) -> None:
        data = pickle.dumps((task.function, task.job))
        worker = self._idle.pop() if self._idle else _Worker(self._deliver, self._keep_seconds)
        self._busy[worker] = task
        worker.give(data)

    def _deliver(self, worker: _Worker, data: bytes | None) -> None:
        self._inbox.put((worker, data))
        self._announce()

    def _next(self, seconds: float) -> tuple[Task, Reply] | None:
        while True:
            try:
                worker, data = self._inbox.get(timeout=seconds)
            except Empty:
                return None
            if data is not None and worker in self._busy:
                self._idle.append(worker)
                return self._busy.pop(worker), pickle.loads(data)
            status = worker.reap()
            if worker in self._busy:
                return self._busy.pop(worker), Reply(error=f"a worker died (status {status})")
            if worker in self._idle:
                self._idle.remove(worker)

    def close(self) -> None:
        workers = [*self._idle, *self._busy]
        self._idle, self._busy = [], {}
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.reap()
