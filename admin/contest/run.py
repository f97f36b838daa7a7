"""Runs a contest whose bots we launch, here or on a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from referee.admin.contest.changes import settle_seed
from referee.admin.contest.fixture import Venue, play_fixture
from referee.admin.contest.roster import Roster, build, list_entries
from referee.admin.contest.setup import Contest
from referee.admin.contest.tournament import Notify, Tournament
from referee.admin.progress import counted
from referee.admin.series.pools.local import local_pool
from referee.admin.series.pools.pool import Pool
from referee.admin.series.store.database import Database
from referee.engine.files.errors import excerpt

GUESSABLE_SEED = 2**64


def run_contest(
    contest: Contest,
    out: Path,
    jobs: int | None = None,
    cluster: str | None = None,
    notify: Notify | None = None,
) -> None:
    """Plays what `out` still lacks. Without `notify`, nothing is printed."""
    entries = list_entries(contest, out)
    with Database(out, "contest", write=True) as database:
        seed = settle_seed(contest, database)
        with local_pool(None if cluster else jobs) as pool:
            roster = build(contest, entries, pool, quiet=not notify)
            with _venue(contest, roster, pool, jobs, cluster, notify) as venue:
                tournament = Tournament(contest, database, roster, seed)
                if notify:
                    notify("\n".join(_notices(contest, tournament, roster)))
                tournament.play(venue, notify)


@contextmanager
def _venue(
    contest: Contest,
    roster: Roster,
    pool: Pool,
    jobs: int | None,
    cluster: str | None,
    notify: Notify | None,
) -> Iterator[Venue]:
    if not cluster:
        yield partial(pool.run, play_fixture)
        return
    from referee.admin.contest.shipping import cluster_venue
    from referee.admin.series.pools.cluster import ClusterPool

    pool.close()
    with ClusterPool(cluster, jobs, notify) as workers:
        yield cluster_venue(contest, roster, workers)


def opening_notices(contest: Contest, tournament: Tournament) -> Iterator[str]:
    file, schedule = contest.config.value, tournament.format
    size = counted(contest.planned(schedule), "match", "matches")
    if contest.budget.seconds:
        size = f"for up to {file.budget}"
    yield f"{contest.game.name}, {file.format}: {len(schedule.entrants)} players, {size}"
    yield from contest.game.warnings
    if note := schedule.note():
        yield note
    for entrant in tournament.newcomers():
        if entrant.edition:
            yield f"{entrant.name} was resubmitted: its earlier matches are kept, but do not count."
        else:
            yield f"{entrant.name} joins late."


def seed_warning(contest: Contest) -> Iterator[str]:
    seed = contest.config.value.seed
    if seed is not None and abs(seed) < GUESSABLE_SEED:
        yield "warning: a bot could guess this short seed; leave 'seed' out for a real contest"


def _notices(contest: Contest, tournament: Tournament, roster: Roster) -> Iterator[str]:
    yield from opening_notices(contest, tournament)
    if all(bot.trusted for bot in roster.bots.values()):
        yield "Sandbox: not needed, as every bot is built in."
    elif contest.settings.sandbox != "none":
        yield f"Sandbox: {contest.settings.sandbox}."
    else:
        yield "warning: sandbox: none. Each bot can do whatever you can on this machine."
        if contest.game.hidden:
            yield "Bots could remember cards, so every match gets a deal of its own."
    yield from seed_warning(contest)
    for bot in roster.bots.values():
        if bot.failure:
            yield f"{bot.name} forfeits: {excerpt(bot.failure, 200)}"
    for name, reason in roster.left_out.items():
        yield f"warning: {name} is left out, and joins when you resume with this fixed: {reason}"
