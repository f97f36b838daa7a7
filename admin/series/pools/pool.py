"""A pool of workers. A job that fails, or whose worker dies, is tried again."""

import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from referee.engine.files.errors import InputError, RefereeError, place_in_plugin
from referee.proxy.players.reuse.shelf import Shelf, shelf_in_use

J = TypeVar("J")
R = TypeVar("R")

ATTEMPTS = 3


class Done(NamedTuple, Generic[J, R]):
    """A job with its `value`, or else with the `error`, which is ours and no bot's."""

    job: J
    value: R | None
    error: str | None = None


class Reply(NamedTuple):
    """What came of one attempt."""

    value: Any = None
    error: str | None = None
    refusal: InputError | None = None
    crowd: frozenset[str] = frozenset()  # Of the worker's `Shelf`.


@dataclass(eq=False)
class Task:
    function: Callable[..., Any]
    job: Any
    attempts: int = 1


class Pool(AbstractContextManager["Pool"]):
    """Use it in a `with` block: leaving the block, for any reason, ends the workers."""

    size: int
    # Called from any thread when `ended` may have something, for a caller that waits elsewhere.
    on_end: Callable[[], None] | None = None
    crowd: frozenset[str] = frozenset()  # Of the worker that came free last, and gets the next job.

    def run(self, function: Callable[[J], R], jobs: Iterable[J]) -> Iterator[Done[J, R]]:
        """Yields each job once, as it ends. `jobs` is read only as workers come free.

        `function` must be importable and the jobs picklable. An `InputError` from a job would
        only happen again, so it is raised here.
        """
        waiting = (Task(function, job) for job in jobs)
        running = self._fill(waiting, 0)
        while running:
            task, reply = self._wait()
            if reply.refusal:
                raise reply.refusal
            if reply.error is not None and task.attempts < ATTEMPTS:
                task.attempts += 1
                self._start(task)
                continue
            running = self._fill(waiting, running - 1)  # Workers play on while the caller stores.
            yield Done(task.job, reply.value, reply.error)

    def try_once(self, function: Callable[[J], object], job: J) -> Reply:
        self._start(Task(function, job))
        return self._wait()[1]

    def start(self, function: Callable[[J], object], job: J) -> Task:
        """One attempt, for a caller whose jobs come as time goes by. See `ended`."""
        self._start(task := Task(function, job))
        return task

    def ended(self) -> Iterator[tuple[Task, Reply]]:
        """What has come of the attempts that were started. It does not wait."""
        return iter(lambda: self._next(0), None)

    def workers(self) -> int:
        """How many jobs can run at this moment."""
        return self.size

    def _announce(self) -> None:
        if self.on_end:
            self.on_end()

    def _wait(self) -> tuple[Task, Reply]:
        while not (ended := self._next(0.5)):  # Windows sees Ctrl-C between waits.
            pass
        self.crowd = ended[1].crowd
        return ended

    def _fill(self, waiting: Iterator[Task], running: int) -> int:
        while running < self._capacity() and (task := next(waiting, None)):
            self._start(task)
            running += 1
        return running

    def _capacity(self) -> int:
        return self.size

    @abstractmethod
    def _start(self, task: Task) -> None: ...

    @abstractmethod
    def _next(self, seconds: float) -> tuple[Task, Reply] | None:
        """The next attempt to end, if one does in that time."""

    def close(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self.close()


class InlinePool(Pool):
    """One job at a time, in this process."""

    size = 1

    def __init__(self) -> None:
        self._started: list[Task] = []
        self._shelf = Shelf()

    def _start(self, task: Task) -> None:
        self._started.append(task)

    def _next(self, seconds: float) -> tuple[Task, Reply] | None:
        if not self._started:
            return None
        task = self._started.pop()
        with self._shelf.in_use():
            return task, attempt(task.function, task.job)

    def close(self) -> None:
        self._shelf.clear()


def attempt(function: Callable[[J], object], job: J) -> Reply:
    try:
        value, shelf = function(job), shelf_in_use()
        return Reply(value, crowd=shelf.crowd() if shelf else frozenset())
    except InputError as error:
        return Reply(refusal=error)
    except (Exception, SystemExit) as error:
        if os.environ.get("REFEREE_DEBUG"):
            import traceback

            traceback.print_exc()
        kind = "" if isinstance(error, RefereeError) else f"{type(error).__name__}: "
        place = place_in_plugin(error)
        return Reply(error=f"{kind}{error}, at {place}" if place else f"{kind}{error}")
