"""Runs a contest whose bots we launch, here or on a cluster."""

from collections.abc import Iterator
from pathlib import Path

from referee.admin.contest.changes import settle_seed
from referee.admin.contest.entrants import Entrants, build_entrants, list_players
from referee.admin.contest.setup import Contest
from referee.admin.contest.tournament import Tournament
from referee.admin.progress import counted
from referee.admin.series.bots import sandbox_notice
from referee.admin.series.fixtures import is_guessable
from referee.admin.series.store.database import Database
from referee.admin.series.workers import Workers
from referee.engine.files.errors import excerpt


def run_contest(contest: Contest, out: Path, workers: Workers) -> None:
    """Plays what `out` still lacks."""
    listings = list_players(contest, out)
    with Database(out, "contest", write=True) as database, workers:
        seed = settle_seed(contest, database)
        entrants = build_entrants(contest, listings, workers)
        asked = contest.config.value.sandbox
        pool = workers.pool_for(entrants.bots.values(), contest.builder, asked)
        tournament = Tournament(contest, database, entrants, seed, remote=False)
        notices = *opening_notices(contest, tournament), *_launch_notices(contest, entrants)
        workers.reporter.notice("\n".join(notices))
        tournament.play(pool, workers.reporter)


def opening_notices(contest: Contest, tournament: Tournament) -> Iterator[str]:
    file, schedule = contest.config.value, tournament.format
    size = counted(contest.planned(schedule), "match")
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
    if is_guessable(file.seed):
        yield "warning: a bot could guess this short seed; leave 'seed' out for a real contest"


def _launch_notices(contest: Contest, entrants: Entrants) -> Iterator[str]:
    if all(bot.trusted for bot in entrants.bots.values()):
        yield "Sandbox: not needed, as every bot is built in."
    else:
        yield sandbox_notice(contest.settings.sandbox)
        if contest.settings.sandbox == "none" and contest.game.hidden:
            yield "Bots could remember cards, so every match gets a deal of its own."
    for bot in entrants.bots.values():
        if bot.failure:
            yield f"{bot.name} forfeits: {excerpt(bot.failure, 200)}"
    for name, reason in entrants.left_out.items():
        yield f"warning: {name} is left out, and joins when you resume with this fixed: {reason}"
