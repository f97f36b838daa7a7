"""A dry run: how long grading will take, how much luck it leaves, and the rubric's floor.

It goes by a few sample jobs of each check. Nothing is stored.
"""

import math
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from referee.admin.grading.checks.base import Check
from referee.admin.grading.checks.matches.base import MatchCheck
from referee.admin.grading.dry_run.floor import Floor, floor_works, grade_floor
from referee.admin.grading.gradebook.overrides import read_overrides
from referee.admin.grading.marks import Ungraded
from referee.admin.grading.rubric import Rubric
from referee.admin.grading.run import KIND, Lists, master_seed, open_class, settle_lists
from referee.admin.grading.scheduler import Job, Scheduler, perform, standing_result
from referee.admin.grading.work import BOT, Work, prepare_class
from referee.admin.series.estimate import Pace, measure_pace
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.database import Database, has_store
from referee.admin.series.store.jobs import Jobs
from referee.admin.series.workers import Workers
from referee.engine.seeds import shuffled

_SAMPLES = 12
_JOBS_PER_SAMPLE = 10  # So that the estimate costs far less than the run.
_BOTS_FOR_SCATTER = 3
_SECONDS_FOR_PLAY = 120  # For the floor and the scatter of scores, as reference bots may be slow.
_USUAL_PRECISION = 2.0


class Luck(NamedTuple):
    """In a check's points, either way, for a bot whose mark has the widest interval."""

    matches: int
    points: float  # After `matches`, which is what remains without `precision`.
    precision: float
    asked: bool  # If not, `precision` is our example.
    matches_needed: int  # By one bot, to reach it.
    hours_needed: float  # By the class.
    most_matches: int
    points_left: float  # After as many of the matches needed as are allowed.


class CheckEstimate(NamedTuple):
    name: str
    trials: int  # Still to run.
    most_trials: int  # If every bot needs extra matches.
    seconds_each: float
    luck: Luck | None = None


class GradingEstimate(NamedTuple):
    submissions: int
    jobs: int
    hours: float
    most_hours: float
    checks: Sequence[CheckEstimate]
    notices: Sequence[str]
    floor: Sequence[Floor] = ()


class _Left(NamedTuple):
    """Where one submission stands in one check."""

    done: int
    jobs: Sequence[Job]  # What it would run next.


def estimate(
    rubric: Rubric, submissions: Path, out: Path | None, given: Lists, workers: Workers
) -> GradingEstimate:
    lists = settle_lists(rubric.course, out, given)
    with ExitStack() as stack:
        group = stack.enter_context(open_class(rubric.course, submissions, out, lists))
        if lists.overrides:
            read_overrides(lists.overrides, rubric, group)
        database = stack.enter_context(Database(out, KIND)) if out and has_store(out) else None
        seed, pool = master_seed(rubric, database), stack.enter_context(workers).local
        works = prepare_class(group, rubric.course.builder, rubric.programs(), workers)
        silent = _not_registering(rubric, works, pool)
        players = [work for work in works if work.handin.name not in silent]
        floor, scatters = _play_a_little(rubric, players, seed, workers)
        rows, store = [], Jobs(database) if database else None
        for check, scatter in zip(rubric.checks, scatters, strict=True):
            tried = players if check.program == BOT else works
            left = [each for work in tried if (each := _left(check, work, seed, store))]
            rows.append(_estimate_check(check, left, scatter, pool))
    unheard = [f"Did not register: {'; '.join(silent)}"] if silent else []
    notices = [*group.notices, *unheard, *rubric.warnings()]
    seconds = [(row.trials * row.seconds_each, row.most_trials * row.seconds_each) for row in rows]
    hours, most = (round(sum(each) / pool.size / 3600, 6) for each in zip(*seconds, strict=True))
    return GradingEstimate(len(works), pool.size, hours, most, rows, notices, floor)


def _play_a_little(
    rubric: Rubric, players: Sequence[Work], seed: int, workers: Workers
) -> tuple[list[Floor], list[float | None]]:
    """The floor, and for each check the luck of one match."""
    with (
        TemporaryDirectory(prefix="referee-dry-run-") as folder,
        Database(Path(folder), KIND, write=True) as database,
    ):
        works = floor_works(rubric, Path(folder), workers)
        deadline = time.monotonic() + _SECONDS_FOR_PLAY
        with rubric.course.scheduler(works, workers, database, deadline) as scheduler:
            floor = grade_floor(rubric, works, seed, scheduler)
            bots = [works[0], *shuffled(players, 0)]
            return floor, [_scatter(check, bots, seed, scheduler) for check in rubric.checks]


def _scatter(
    check: Check[Any], works: Sequence[Work], seed: int, scheduler: Scheduler
) -> float | None:
    if not isinstance(check, MatchCheck):
        return None
    built = [work for work in works if _is_built(check, work)][: 1 + _BOTS_FOR_SCATTER]
    found = scheduler.drive([check.luck_of_one_match(work, seed) for work in built])
    return max((x for x in found if isinstance(x, float) and math.isfinite(x)), default=None)


def _left(check: Check[Any], work: Work, seed: int, store: Jobs | None) -> _Left | None:
    """Follows the check through the stored results. None if they finish it."""
    if not _is_built(check, work):
        return None
    steps, done = check.judge(work, seed), 0
    with suppress(StopIteration, Ungraded):
        jobs = next(steps)
        while True:
            stored = [store and standing_result(store, job) for job in jobs]
            if due := [job for job, result in zip(jobs, stored, strict=True) if not result]:
                return _Left(done + len(jobs) - len(due), due)
            done += len(jobs)
            jobs = steps.send([result for result in stored if result])
    return None


def _estimate_check(
    check: Check[Any], left: Sequence[_Left], scatter: float | None, pool: Pool
) -> CheckEstimate:
    distinct = list({each.jobs[0].key: each for each in left}.values())  # Twins share their jobs.
    due = list({job.key: job for each in distinct for job in each.jobs}.values())
    samples = shuffled(due, 0)[: min(_SAMPLES, 1 + len(due) // _JOBS_PER_SAMPLE)]
    pace = measure_pace(pool, perform, samples)
    if not isinstance(check, MatchCheck):
        return CheckEstimate(check.name, len(due), len(due), pace.seconds)
    luck = None if scatter is None else _luck(check, scatter, distinct, pace, pool)
    limit = check.most_matches()

    def trials(matches: int) -> int:
        return sum(max(len(each.jobs), min(matches, limit) - each.done) for each in distinct)

    usual, most = len(due), trials(limit)
    if luck and luck.asked:  # Twice as many if both rotations of a deal always go the same way.
        usual, most = trials(luck.matches_needed), trials(2 * luck.matches_needed)
    return CheckEstimate(check.name, usual, most, pace.seconds, luck)


def _luck(
    check: MatchCheck[Any], scatter: float, left: Sequence[_Left], pace: Pace, pool: Pool
) -> Luck:
    def after(matches: int) -> float:
        return round(min(check.points, scatter / math.sqrt(matches)), 2)

    first, asked, most = check.options.matches, check.options.precision, check.most_matches()
    precision = asked or _USUAL_PRECISION
    needed = max(first, math.ceil((scatter / precision) ** 2) if precision < check.points else 0)
    hours = round(pace.hours(sum(max(0, needed - each.done) for each in left), pool.size), 6)
    remains = after(min(needed, most) if asked else first)
    return Luck(first, after(first), precision, bool(asked), needed, hours, most, remains)


def _is_built(check: Check[Any], work: Work) -> bool:
    with suppress(Ungraded):
        return not check.unbuilt(work)
    return False


def _not_registering(rubric: Rubric, works: Sequence[Work], pool: Pool) -> list[str]:
    """They will play nothing, and one sample of their waiting would swamp the rest."""
    check = next((check for check in rubric.checks if check.program == BOT), None)
    if not check:
        return []
    starts = [(w.handin.name, check.start_job(w)) for w in works if _is_built(check, w)]
    ended = pool.run(perform, (job for _, job in starts))
    failed = {done.job.key for done in ended if done.value and done.value.result["foul"]}
    return [name for name, job in starts if job.key in failed]
