"""Starts the jobs that it is offered while there are workers, and hands back what they give.

It keeps no backlog. All that is still to be done is offered afresh, in order, whenever anything
changes. So a new upload gets the very next worker that comes free.
"""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.work.pools import Place, Pools
from referee.admin.contest.ladder.work.retries import Retries, error_of
from referee.admin.series.pools.pool import Reply, Task

_MOST_LEAD = 30.0  # Seconds of a worker, by which checks or ranked matches can be ahead.


class Job(NamedTuple):
    key: str
    label: str  # For the staff, if it fails.
    work: Work
    place: Place
    function: Callable[[Any], Any]
    argument: object
    done: Callable[[Any], None]  # Takes the function's value. If it raises, the job has failed.
    team: int | None = None
    failed: Callable[[str], None] = lambda error: None


class Queue:
    def __init__(self, pools: Pools, retries: Retries) -> None:
        self.pools, self.retries = pools, retries
        self.waiting: list[Work] = []
        self._running: dict[str, Job] = {}
        self._keys: dict[Task, str] = {}
        self._offered: set[str] = set()
        self._paused, self._checks_lead = False, 0.0

    def begin(self, paused: bool) -> None:
        """A round of offers."""
        self.waiting, self._offered, self._paused = [], set(), paused

    def has_room(self, place: Place) -> bool:
        return (place == "ratings" or not self._paused) and self.pools.has_room(place)

    def is_running(self, key: str) -> bool:
        return key in self._running

    def running(self) -> list[Work]:
        return [job.work for job in self._running.values()]

    def checks_are_ahead(self) -> bool:
        """Checks and ranked matches share the time that is left, so that neither stalls."""
        return self._checks_lead > 0

    def offer(self, job: Job) -> bool:
        """Whether it starts now."""
        if job.key in self._running or job.key in self._offered:
            return False
        self._offered.add(job.key)
        if not self.retries.wait(job.key) and self.has_room(job.place):
            if not (error := error_of(lambda: self._start(job))):
                return True
            self._fail(job, error)
        wait = self.retries.wait(job.key)
        self.waiting.append(job.work._replace(retry_at=time.time() + wait if wait else None))
        return False

    def collect(self) -> None:
        for task, reply in self.pools.ended():
            job = self._running.pop(self._keys.pop(task))
            sign = {"checks": 1, "ranked": -1}.get(job.work.kind, 0)
            lead = self._checks_lead + sign * (time.time() - job.work.since)
            self._checks_lead = max(-_MOST_LEAD, min(lead, _MOST_LEAD))
            if reply is not None:
                self._finish(job, reply)

    def _start(self, job: Job) -> None:
        self._keys[self.pools.start(job.place, job.function, job.argument)] = job.key
        self._running[job.key] = job._replace(work=job.work._replace(since=time.time()))

    def _finish(self, job: Job, reply: Reply) -> None:
        error = str(reply.refusal) if reply.refusal else reply.error
        if error is None and (error := error_of(lambda: job.done(reply.value))) is None:
            self.retries.forget(job.key, job.label)
        else:
            self._fail(job, error)

    def _fail(self, job: Job, error: str) -> None:
        self.retries.failed(job.key, job.label, error, job.team)
        job.failed(error)
