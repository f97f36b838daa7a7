"""How long a contest will take, from a few sample matches that are not stored."""

import time
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.fixture import Fixture, play_fixture
from referee.admin.contest.roster import build, list_entries
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.results import Results
from referee.admin.series.pools.local import local_pool
from referee.admin.series.store.database import FILE_NAME
from referee.engine.files.errors import RefereeError
from referee.engine.seeds import fresh_seed, shuffled

_SAMPLES = 8
_ENOUGH_SECONDS = 20


class Estimate(NamedTuple):
    players: int
    matches: int
    stored: int
    samples: int
    seconds_per_match: float
    jobs: int
    hours: float
    note: str | None
    forfeits: dict[str, str]


def estimate(contest: Contest, out: Path | None, jobs: int | None, quiet: bool) -> Estimate:
    """The samples run here. `jobs` may be a cluster's, and is then only divided by."""
    entries, stored = list_entries(contest, out), 0
    if out and (out / FILE_NAME).exists():
        with Results(out) as results:
            stored = results.status().matches
    with local_pool(1 if jobs == 1 else None) as pool:
        roster = build(contest, entries, pool, quiet)
        schedule = contest.format(roster.bots, fresh_seed(), contest.config.value.rounds)
        tables = shuffled([deal.table for deal in schedule.next_batch([])], fresh_seed())
        settings = contest.settings
        if contest.openings:
            settings = settings._replace(position=contest.openings[0])
        deadline = time.monotonic() + _ENOUGH_SECONDS
        fixtures = (
            Fixture(0, 0, settings, tuple(roster.bots[name] for name in table), fresh_seed())
            for table in (tables[:_SAMPLES] * _SAMPLES)[:_SAMPLES]
            if time.monotonic() < deadline
        )
        samples = list(pool.run(play_fixture, fixtures))
    seconds = [done.value.seconds for done in samples if done.value]
    if not seconds:
        raise RefereeError(f"every sample match failed: {samples[0].error}")
    each, jobs, matches = sum(seconds) / len(seconds), jobs or pool.size, contest.planned(schedule)
    if limit := contest.budget.seconds:
        matches = min(matches, round(limit * jobs / each))
    hours = max(0, matches - stored) * each / jobs / 3600
    forfeits = {bot.name: bot.failure for bot in roster.bots.values() if bot.failure}
    sampled = len(seconds), round(each, 4), jobs, round(hours, 6)
    return Estimate(len(roster.bots), matches, stored, *sampled, schedule.note(), forfeits)
