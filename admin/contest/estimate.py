"""How long a contest will take, from a few sample matches that are not stored."""

from contextlib import nullcontext
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.changes import as_begun
from referee.admin.contest.entrants import build_entrants, list_players
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.records import archive
from referee.admin.contest.store.results import Results
from referee.admin.progress import Reporter
from referee.admin.series.estimate import measure_pace
from referee.admin.series.fixtures import Fixture, play_fixture
from referee.admin.series.store.database import Database, has_store
from referee.admin.series.workers import Workers
from referee.engine.files.errors import RefereeError
from referee.engine.seeds import fresh_seed, shuffled

_SAMPLES = 8


class ContestEstimate(NamedTuple):
    players: int
    matches: int
    stored: int
    samples: int
    seconds_per_match: float
    jobs: int
    hours: float
    note: str | None
    forfeits: dict[str, str]
    left_out: dict[str, str]


def estimate(
    contest: Contest, out: Path | None, jobs: int | None, reporter: Reporter
) -> ContestEstimate:
    """The samples run here. `jobs` may be a cluster's, and is then only divided by."""
    listings = list_players(contest)
    with Database(out, "contest") if out and has_store(out) else nullcontext() as database:
        contest = as_begun(contest, database)
        stored = Results(database).status().matches if database else 0
    with Workers(1 if jobs == 1 else None, reporter=reporter) as workers:
        entrants, file = build_entrants(contest, listings, out, workers), contest.config.value
        bots, absent = entrants.bots, (*entrants.left_out, *file.withdrawn)
        for notice in entrants.notices:
            reporter.notice(notice)
        schedule = contest.format(bots, fresh_seed(), file.rounds, absent)
        tables = shuffled([deal.table for deal in schedule.next_batch([])], fresh_seed())
        seeds = [fresh_seed() for _ in range(_SAMPLES)]
        samples = [
            Fixture(0, 0, contest.at_opening(0, seed), tuple(bots[name] for name in table), seed)
            for table, seed in zip(cycle(tables), seeds)
        ]
        pace = measure_pace(workers.local, partial(play_fixture, keep=archive), samples)
    if not pace.samples:
        raise RefereeError(f"every sample match failed: {pace.error}")
    jobs, matches = jobs or workers.local.size, contest.planned(schedule)
    if limit := contest.budget.seconds:
        matches = min(matches, round(limit * jobs / pace.seconds))
    timing = pace.samples, pace.seconds, jobs, round(pace.hours(max(0, matches - stored), jobs), 6)
    forfeits = {bot.name: bot.failure for bot in bots.values() if bot.failure}
    left_out = {name: each.reason for name, each in entrants.left_out.items()}
    return ContestEstimate(len(bots), matches, stored, *timing, schedule.note(), forfeits, left_out)
