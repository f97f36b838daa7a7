"""A pool on Dask distributed. Its workers share no files with us."""

import hashlib
import logging
import pickle
import threading
import time
import uuid
from abc import abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple, TypeVar

from referee.admin.progress import Notify
from referee.admin.series.pools.local import ProcessPool
from referee.admin.series.pools.pool import Pool, Reply, Task
from referee.engine.files.errors import InputError, RefereeError, excerpt
from referee.engine.files.writing import write_file, write_folder

J = TypeVar("J")

_RECOUNT_EVERY = 2.0
_CONNECT_SECONDS = 10
_KEEP_SECONDS = 3.0  # A worker outlives the run, and is not told of its end.


class SharedFile(NamedTuple):
    """Bytes that wait on the scheduler until a worker asks for them."""

    digest: str
    dataset: str


class ClusterPool(Pool):
    """Workers may come and go. `limit` caps the jobs that are out at once."""

    def __init__(self, address: str, limit: int | None, notify: Notify) -> None:
        self._address, self._limit, self._notify = address, limit, notify
        self._client = _connect(address)
        self._name = f"referee-{uuid.uuid4().hex}"
        self._shared: dict[str, SharedFile] = {}
        self._running: dict[Any, Task] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()
        self.size, self._counted = -1, -_RECOUNT_EVERY

    def share(self, data: bytes) -> SharedFile:
        digest = hashlib.sha256(data).hexdigest()
        if digest not in self._shared:
            self._shared[digest] = SharedFile(digest, f"{self._name}-{digest}")
            self._client.publish_dataset(data, name=self._shared[digest].dataset)
        return self._shared[digest]

    def unshare(self, file: SharedFile) -> None:
        if self._shared.pop(file.digest, None):
            self._client.unpublish_dataset(file.dataset)

    def share_folder(self, files: Mapping[str, bytes]) -> SharedFile:
        return self.share(pickle.dumps(dict(files)))

    def check_workers(self, check: Callable[[], object]) -> None:
        """Runs `check` on every worker that is there now, so that a bad one is named at once."""
        for worker, outcome in self._client.run(check, on_error="return").items():
            if isinstance(outcome, Exception):
                raise RefereeError(f"the worker at {worker} cannot play: {outcome}")

    def workers(self) -> int:
        if time.monotonic() - self._counted >= _RECOUNT_EVERY:
            self._check_connected()
            size, self._counted = sum(self._client.nthreads().values()), time.monotonic()
            if size != self.size:
                self._notify(f"Cluster: {size} at a time." if size else "Waiting for Dask workers.")
            self.size = size
        return min(self.size, self._limit or self.size)

    def _capacity(self) -> int:
        # A second job for each thread hides the round trip to the scheduler.
        twice = 2 * self.workers()
        return self._limit or max(twice, 1)

    def _start(self, task: Task) -> None:
        self._check_connected()
        future = self._client.submit(self._call(task), key=f"match-{uuid.uuid4().hex}")
        self._running[future] = task
        future.add_done_callback(self._deliver)

    def _deliver(self, future: Any) -> None:
        self._ended.put(future)
        self._announce()

    @abstractmethod
    def _call(self, task: Task) -> Callable[[], Reply]:
        """What a worker is to run for this task."""

    def _next(self, seconds: float) -> tuple[Task, Reply] | None:
        try:
            future = self._ended.get(timeout=seconds)
        except Empty:
            self._check_connected()
            return None
        try:
            reply = future.result()
        except Exception as error:
            if future.cancelled():
                raise self._lost() from error
            reply = Reply(error=f"on the cluster: {type(error).__name__}: {error}")
        future.release()
        return self._running.pop(future), reply

    def _check_connected(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> RefereeError:
        advice = "Nothing stored is lost; run the same command again"
        return RefereeError(f"lost the Dask scheduler at {self._address}. {advice}")

    def close(self) -> None:
        if self._client.status == "running":
            with suppress(OSError):
                for file in self._shared.values():
                    self._client.unpublish_dataset(file.dataset)
        # A client that is trying to reconnect logs a traceback when it is closed.
        log = logging.getLogger("distributed.client")
        was, log.disabled = log.disabled, True
        try:
            self._client.close()
        finally:
            log.disabled = was


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--cluster needs Dask: pip install 'referee[cluster]'") from None
    connect: Any = Client
    try:
        return connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        advice = "give the address that `dask scheduler` printed, such as tcp://HOST:8786"
        message = f"no Dask scheduler answers at '{excerpt(address)}' ({error}); {advice}"
        raise InputError(message) from None


_fetching = threading.Lock()
_thread = threading.local()


def fetch(file: SharedFile) -> Path:
    """On a worker: the path of a shared file, which it asks the scheduler for only once."""
    import distributed

    path = Path(distributed.get_worker().local_directory, f"referee-{file.digest}")
    with _fetching:
        if not path.exists():
            client: Any = distributed.get_client()
            write_file(path, client.get_dataset(file.dataset), mode=0o600)
    return path


def fetch_folder(file: SharedFile) -> Path:
    """On a worker: the files of `share_folder`, in a folder that only its own user may enter."""
    packed = fetch(file)
    folder, draft = packed.with_suffix(".files"), packed.with_suffix(".draft")
    with _fetching:
        if not folder.exists():
            draft.mkdir(mode=0o700, exist_ok=True)
            write_folder(pickle.loads(packed.read_bytes()).items(), draft)
            draft.replace(folder)
    return folder


def in_own_process(function: Callable[[J], object], job: J) -> Reply:
    """On a worker: Dask's threads share one interpreter, and a match's clock needs its own."""
    if not hasattr(_thread, "pool"):
        _thread.pool = ProcessPool(1, _KEEP_SECONDS)
    reply: Reply = _thread.pool.try_once(function, job)
    if reply.refusal or reply.error is not None:
        raise RefereeError(reply.error or str(reply.refusal))
    return reply
