"""A worker process: does the jobs that come on stdin, and ends when stdin does.

The pipe closes however the coordinator ends, even by kill -9, so no worker outlives it.
"""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO

from referee.admin.series.pools.pool import Reply, attempt
from referee.proxy.players.reuse.shelf import Shelf

GRACE = 3.0  # Seconds for an interrupted job to end its bots.
_SOON = 0.1


def send(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes | None:
    """The next message, or None once the other side has gone."""
    size = int.from_bytes(pipe.read(8))
    data = pipe.read(size)
    return data if size and len(data) == size else None


def serve(keep_seconds: float) -> None:
    """After `keep_seconds` without a job, it ends the processes of bots that it has kept."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # A game that prints must not write into the replies.
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background shell ignores it.
    inbox: SimpleQueue[bytes | None] = SimpleQueue()
    busy, shelf = threading.Event(), Shelf()
    with suppress(KeyboardInterrupt, BrokenPipeError), replies, shelf.in_use():
        threading.Thread(target=_listen, args=(requests, inbox, busy), daemon=True).start()
        while (request := _next_request(inbox, shelf, keep_seconds)) is not None:
            reply = _pickled(attempt(_do, request))
            busy.clear()
            send(replies, reply)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    shelf.clear()


def _next_request(inbox: SimpleQueue[bytes | None], shelf: Shelf, seconds: float) -> bytes | None:
    for patience, then in ((_SOON, shelf.settle), (seconds, shelf.clear)):
        try:
            return inbox.get(timeout=patience)
        except Empty:
            then()
    return inbox.get()


def _do(request: bytes) -> object:
    function, job = pickle.loads(request)
    return function(job)


def _pickled(reply: Reply) -> bytes:
    try:
        return pickle.dumps(reply)
    except Exception as error:
        return pickle.dumps(Reply(error=f"the result cannot be sent back: {error}"))


def _listen(requests: IO[bytes], inbox: SimpleQueue[bytes | None], busy: threading.Event) -> None:
    while (request := receive(requests)) is not None:
        busy.set()
        inbox.put(request)
    inbox.put(None)
    if busy.is_set():
        _interrupt_job()
    time.sleep(GRACE)
    os._exit(1)


def _interrupt_job() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
