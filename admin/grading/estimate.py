"""How long grading will take, from a few sample jobs of each check. Nothing is stored."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Ungraded
from referee.admin.grading.overrides import read_overrides
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.run import KIND, Lists, master_seed, open_class, settle_lists
from referee.admin.grading.scheduler import Job, perform
from referee.admin.grading.work import BOT, Work, prepare_all
from referee.admin.series.pools.local import local_pool
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.database import FILE_NAME, Database
from referee.admin.series.store.jobs import Jobs
from referee.engine.seeds import shuffled

_SAMPLES = 12
_JOBS_PER_SAMPLE = 10  # So that the estimate costs far less than the run.
_ENOUGH_SECONDS = 10


class CheckEstimate(NamedTuple):
    name: str
    trials: int  # Still to run.
    most_trials: int  # If every bot is close to the line.
    seconds_each: float


class Estimate(NamedTuple):
    submissions: int
    jobs: int
    hours: float
    most_hours: float
    checks: Sequence[CheckEstimate]
    notices: Sequence[str]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"checks": [check._asdict() for check in self.checks]}


def estimate(
    rubric: Rubric, submissions: Path, out: Path | None, given: Lists, jobs: int | None
) -> Estimate:
    lists = settle_lists(rubric, out, given)
    with ExitStack() as stack:
        group = stack.enter_context(open_class(rubric.course, submissions, out, lists))
        if lists.overrides:
            read_overrides(lists.overrides, rubric, group)
        database = None
        if out and (out / FILE_NAME).exists():
            database = stack.enter_context(Database(out, KIND))
        seed, pool = master_seed(rubric, database), stack.enter_context(local_pool(jobs))
        works = prepare_all(group.handins, rubric.course.builder, rubric.programs(), pool, False)
        rows, silent = [], _not_registering(rubric, works, pool)
        for check in rubric.checks:
            tried = [w for w in works if check.program != BOT or w.handin.name not in silent]
            due = {job.key: job for work in tried for job in _first_jobs(check, work, seed)}
            left = [job for key, job in due.items() if not (database and Jobs(database).get(key))]
            most = round(len(left) * check.most_batches())
            rows.append(CheckEstimate(check.name, len(left), most, _seconds_each(left, pool)))
    hours = sum(row.trials * row.seconds_each for row in rows) / pool.size / 3600
    most_hours = sum(row.most_trials * row.seconds_each for row in rows) / pool.size / 3600
    unheard = [f"Did not register: {'; '.join(silent)}"] if silent else []
    notices = [*group.notices, *unheard, *rubric.warnings()]
    return Estimate(len(works), pool.size, round(hours, 6), round(most_hours, 6), rows, notices)


def _not_registering(rubric: Rubric, works: Sequence[Work], pool: Pool) -> list[str]:
    """They will play nothing, and one sample of their waiting would swamp the rest."""
    check = next((check for check in rubric.checks if check.program == BOT), None)
    starts = []
    for work in works:
        with suppress(Ungraded):
            if check and not check.unbuilt(work):
                starts.append((work.handin.name, check.start_job(work)))
    ended = pool.run(perform, (job for _, job in starts))
    failed = {done.job.key for done in ended if done.value and done.value.result["foul"]}
    return [name for name, job in starts if job.key in failed]


def _first_jobs(check: Check[Any], work: Work, seed: int) -> Iterator[Job]:
    with suppress(Ungraded):
        if not check.unbuilt(work):
            yield from check.jobs(work, seed)


def _seconds_each(jobs: Sequence[Job], pool: Pool) -> float:
    deadline = time.monotonic() + _ENOUGH_SECONDS
    chosen = islice(shuffled(jobs, 0), min(_SAMPLES, 1 + len(jobs) // _JOBS_PER_SAMPLE))
    samples = (job for job in chosen if time.monotonic() < deadline)
    seconds = [done.value for done in pool.run(_timed, samples) if done.value is not None]
    return round(sum(seconds) / len(seconds), 4) if seconds else 0.0


def _timed(job: Job) -> float:
    started = time.monotonic()
    perform(job)
    return time.monotonic() - started
