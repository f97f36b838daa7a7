"""Runs the jobs that checks ask for: in parallel, each once, and never again once stored."""

import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from referee.admin.grading.marks import Ungraded
from referee.admin.match.settings import digest
from referee.admin.progress import Progress
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.jobs import Jobs
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.bot import Bot

T = TypeVar("T")

_FORMAT = 1  # Of stored results. Another form needs another number, and so other keys.


class Product(NamedTuple):
    result: dict[str, Any]
    files: Mapping[str, bytes] = {}


class Job(NamedTuple):
    key: str
    function: Callable[..., Product]
    arguments: tuple[Any, ...]
    runs_bots: bool


# Asks for jobs a batch at a time, is sent their results, and returns what it makes of them.
Steps = Generator[Sequence[Job], list[dict[str, Any]], T]


def make_job(
    label: str,
    depends_on: object,
    function: Callable[..., Product],
    *given: Any,
    bots: Sequence[Bot] = (),
) -> Job:
    """`bots`, by default those among the arguments, count by their content, and all else by
    `depends_on`."""
    digests = [each.digest for each in bots or given if isinstance(each, Bot)]
    return Job(digest(_FORMAT, label, digests, depends_on), function, given, bool(digests))


def perform(job: Job) -> Product:
    try:
        return job.function(*job.arguments)
    except InputError as error:  # The input was checked beforehand, and others must go on.
        raise RefereeError(str(error)) from error


class Scheduler:
    def __init__(
        self, pool: Pool, local: Pool, store: Jobs, progress: Progress, deadline: float
    ) -> None:
        """Bots run in `pool`, and jobs that only read a submission's files in `local`.

        No job starts after `deadline`, a reading of `time.monotonic`.
        """
        self._pools = {True: pool, False: local}
        self.store, self._progress, self._deadline = store, progress, deadline
        self.ran = 0

    def drive(self, tasks: Sequence[Steps[T]]) -> list[T | Ungraded]:
        ended: dict[int, T | Ungraded] = {}
        asked: dict[int, Sequence[Job]] = dict.fromkeys(range(len(tasks)), ())
        failures: dict[str, str] = {}
        started = False
        while asked:
            for index, jobs in list(asked.items()):
                try:
                    results: Any = self._results(jobs, failures) if started else None
                    asked[index] = tasks[index].send(results)
                except StopIteration as end:
                    ended[index] = end.value
                except Ungraded as failure:
                    ended[index] = failure
                if index in ended:
                    del asked[index]
            started = True
            failures = self.run(job for jobs in asked.values() for job in jobs)
        return [ended[index] for index in range(len(tasks))]

    def run(self, jobs: Iterable[Job]) -> dict[str, str]:
        """Stores what is not yet stored. Returns our own failures, by key."""
        distinct = {job.key: job for job in jobs}
        due = [job for key, job in distinct.items() if self.store.get(key) is None]
        failures = {job.key: "the time allowed for grading ran out" for job in due}
        self._progress.total += len(due)
        for runs_bots, pool in self._pools.items():
            share = (job for job in due if job.runs_bots == runs_bots)
            for done in pool.run(perform, takewhile(self._in_time, share)):
                if done.value:
                    self.store.put(done.job.key, *done.value)
                    del failures[done.job.key]
                else:
                    failures[done.job.key] = done.error or ""
                self.ran += 1
                self._progress.advance(errors=done.value is None)
        return failures

    def _in_time(self, _: Job) -> bool:
        return time.monotonic() < self._deadline

    def _results(self, jobs: Sequence[Job], failures: Mapping[str, str]) -> list[dict[str, Any]]:
        for job in jobs:
            if job.key in failures:
                raise Ungraded(failures[job.key])
        return [self.store.get(job.key) for job in jobs]
