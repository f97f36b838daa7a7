"""Runs the jobs that checks ask for: in parallel, each once, and not again while it stands."""

import time
from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from referee.admin.grading.marks import Ungraded
from referee.admin.grading.revisions import is_unproven, rules_digest
from referee.admin.match.settings import digest
from referee.admin.progress import Progress
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.jobs import Jobs
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.game import GameSpec
from referee.proxy.bot import Bot

T = TypeVar("T")

_FORMAT = 1  # Of stored results. Another form needs another number, and so other keys.
_RULES = "rules"  # The field of a stored result that has its job's `rules`. Version 1.0 had none.


class Product(NamedTuple):
    result: dict[str, Any]
    files: Mapping[str, bytes] = {}


# Gives a result that version 1.0 stored as it would be now, or None if it must be run again.
Upgrade = Callable[[Product], dict[str, Any] | None]


class Job(NamedTuple):
    key: str
    function: Callable[..., Product]
    arguments: tuple[Any, ...]
    runs_bots: bool
    rules: str  # A digest of the rules of ours that its result rests on.
    upgrade: Upgrade | None


# Asks for jobs a batch at a time, is sent their results, and returns what it makes of them.
Steps = Generator[Sequence[Job], list[dict[str, Any]], T]


def make_job(
    label: str,
    depends_on: object,
    function: Callable[..., Product],
    *given: Any,
    bots: Sequence[Bot] = (),
    game: GameSpec | None = None,
    upgrade: Upgrade | None = None,
) -> Job:
    """`bots`, by default those among the arguments, count by their content, and all else by
    `depends_on`. `game` is the one whose rules it applies."""
    digests = [each.digest for each in bots or given if isinstance(each, Bot)]
    key = digest(_FORMAT, label, digests, depends_on)
    return Job(key, function, given, bool(digests), rules_digest(label, game), upgrade)


def perform(job: Job) -> Product:
    try:
        return job.function(*job.arguments)
    except InputError as error:  # The input was checked beforehand, and others must go on.
        raise RefereeError(str(error)) from error


def standing_result(store: Jobs, job: Job) -> dict[str, Any] | None:
    """The job's stored result, unless a rule that it rests on has changed."""
    result: dict[str, Any] | None = store.get(job.key)
    if result is None or _RULES in result:
        return result if result and result[_RULES] == job.rules else None
    if job.runs_bots and is_unproven(result):
        return None
    return job.upgrade(Product(result, store.files(job.key))) if job.upgrade else result


class Scheduler:
    def __init__(
        self, pool: Pool, local: Pool, store: Jobs, progress: Progress, deadline: float
    ) -> None:
        """Bots run in `pool`, and jobs that only read a submission's files in `local`.

        No job starts after `deadline`, a reading of `time.monotonic`.
        """
        self._pools = {True: pool, False: local}
        self.store, self._progress, self._deadline = store, progress, deadline
        self.replay_starved = False
        self.ran = 0
        self.outdated = 0  # Stored trials that a change in our rules has put aside.
        self.starved: set[str] = set()  # The keys of such matches among the results given out.
        self._unwanted: set[str] = set()  # Keys to run again, whatever is stored.
        self._fresh: set[str] = set()

    def drive(self, tasks: Sequence[Steps[T]], redo: Collection[int] = ()) -> list[T | Ungraded]:
        """The tasks at the places in `redo` are given no result of an earlier run."""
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
            self._unwanted = {job.key for index in redo for job in asked.get(index, ())}
            failures = self.run(job for jobs in asked.values() for job in jobs)
        return [ended[index] for index in range(len(tasks))]

    def run(self, jobs: Iterable[Job]) -> dict[str, str]:
        """Stores what is not yet stored. Returns our own failures, by key."""
        distinct = {job.key: job for job in jobs}
        due = list(filter(self._is_due, distinct.values()))
        failures = {job.key: "the time allowed for grading ran out" for job in due}
        self._progress.total += len(due)
        for runs_bots, pool in self._pools.items():
            # An upgrade may hold the check and its game, which a worker could not unpickle.
            share = (job._replace(upgrade=None) for job in due if job.runs_bots == runs_bots)
            for done in pool.run(perform, takewhile(self._in_time, share)):
                if done.value:
                    self._keep(done.job, *done.value)
                    self._fresh.add(done.job.key)
                    del failures[done.job.key]
                else:
                    failures[done.job.key] = done.error or ""
                self.ran += 1
                self._progress.advance(errors=done.value is None)
        return failures

    def stored(self) -> int:
        """How many results this run has stored."""
        return len(self._fresh)

    def _is_due(self, job: Job) -> bool:
        if job.key in self._fresh:
            return False
        if (result := standing_result(self.store, job)) is None:
            self.outdated += self.store.get(job.key) is not None
            return True
        if _RULES not in result:  # So that the next change in the rules is noticed.
            self._keep(job, result, self.store.files(job.key))
        return job.key in self._unwanted or (self.replay_starved and bool(result.get("starved")))

    def _keep(self, job: Job, result: dict[str, Any], files: Mapping[str, bytes]) -> None:
        self.store.put(job.key, result | {_RULES: job.rules}, files)

    def _in_time(self, _: Job) -> bool:
        return time.monotonic() < self._deadline

    def _results(self, jobs: Sequence[Job], failures: Mapping[str, str]) -> list[dict[str, Any]]:
        for job in jobs:
            if job.key in failures:
                raise Ungraded(failures[job.key])
        results = {job.key: self.store.get(job.key) for job in jobs}
        self.starved |= {key for key, result in results.items() if result.get("starved")}
        return [results[job.key] for job in jobs]
