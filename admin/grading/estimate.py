"""How long grading will take, from a few sample jobs of each check. Nothing is stored."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.grading.checks.base import Check
from referee.admin.grading.marks import Ungraded
from referee.admin.grading.overrides import read_overrides
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.run import KIND, Lists, master_seed, open_class, settle_lists
from referee.admin.grading.scheduler import Job, perform
from referee.admin.grading.work import BOT, Work, prepare_all
from referee.admin.series.estimate import measure_pace
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.database import Database, has_store
from referee.admin.series.store.jobs import Jobs
from referee.admin.series.workers import Workers
from referee.engine.seeds import shuffled

_SAMPLES = 12
_JOBS_PER_SAMPLE = 10  # So that the estimate costs far less than the run.


class CheckEstimate(NamedTuple):
    name: str
    trials: int  # Still to run.
    most_trials: int  # If every bot is close to the line.
    seconds_each: float


class GradingEstimate(NamedTuple):
    submissions: int
    jobs: int
    hours: float
    most_hours: float
    checks: Sequence[CheckEstimate]
    notices: Sequence[str]


def estimate(
    rubric: Rubric, submissions: Path, out: Path | None, given: Lists, workers: Workers
) -> GradingEstimate:
    lists = settle_lists(rubric, out, given)
    with ExitStack() as stack:
        group = stack.enter_context(open_class(rubric.course, submissions, out, lists))
        if lists.overrides:
            read_overrides(lists.overrides, rubric, group)
        database = None
        if out and has_store(out):
            database = stack.enter_context(Database(out, KIND))
        stack.enter_context(workers)
        seed, pool = master_seed(rubric, database), workers.local
        works = prepare_all(group.handins, rubric.course.builder, rubric.programs(), workers)
        rows, silent = [], _not_registering(rubric, works, pool)
        hours = most_hours = 0.0
        for check in rubric.checks:
            tried = [w for w in works if check.program != BOT or w.handin.name not in silent]
            due = {job.key: job for work in tried for job in _first_jobs(check, work, seed)}
            left = [job for key, job in due.items() if not (database and Jobs(database).get(key))]
            most = round(len(left) * check.most_batches())
            samples = shuffled(left, 0)[: min(_SAMPLES, 1 + len(left) // _JOBS_PER_SAMPLE)]
            pace = measure_pace(pool, perform, samples)
            hours += pace.hours(len(left), pool.size)
            most_hours += pace.hours(most, pool.size)
            rows.append(CheckEstimate(check.name, len(left), most, pace.seconds))
    unheard = [f"Did not register: {'; '.join(silent)}"] if silent else []
    notices = [*group.notices, *unheard, *rubric.warnings()]
    rounded = round(hours, 6), round(most_hours, 6)
    return GradingEstimate(len(works), pool.size, *rounded, rows, notices)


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
