"""Runs a contest whose bots we launch, here or on a cluster."""

from collections.abc import Iterator
from pathlib import Path

from referee.admin.contest.changes import as_begun, settle_seed
from referee.admin.contest.entrants import build_entrants, list_players
from referee.admin.contest.field import Field
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.results import Results
from referee.admin.contest.tournament import Tournament
from referee.admin.match.reuse import reuse_warnings
from referee.admin.series.bots import sandbox_notice
from referee.admin.series.fixtures import is_guessable
from referee.admin.series.store.database import Database, has_store
from referee.admin.series.workers import Workers
from referee.engine.files.errors import excerpt
from referee.engine.files.units import counted


def run_contest(
    contest: Contest, out: Path, workers: Workers, replay_starved: bool = False
) -> None:
    """Plays what `out` still lacks."""
    listings, notify = list_players(contest), workers.reporter.notice
    if not has_store(out):
        contest.check_format()
    with Database(out, "contest", write=True) as database, workers:
        contest = as_begun(contest, database)
        seed = settle_seed(contest, database)
        stored = Results(database).entrants()
        entrants = build_entrants(contest, listings, out, workers, stored)
        asked = contest.config.value.sandbox
        pool = workers.pool_for(entrants.bots.values(), contest.builder, asked)
        tournament = Tournament(contest, database, entrants, seed, remote=False)
        notices = *opening_notices(contest, tournament), *_launch_notices(contest, tournament.field)
        notify("\n".join((*notices, *entrants.notices)))
        if replay_starved:
            starved = tournament.reopen(lambda result: result.starved)
            notify(f"Playing {counted(starved, 'starved match')} again.")
            if tournament.format.fixed_bracket:
                notify("A knockout plays only its latest round again, which rests on the others.")
        tournament.play(pool, workers.reporter)


def opening_notices(contest: Contest, tournament: Tournament) -> Iterator[str]:
    file, schedule = contest.config.value, tournament.format
    size = counted(contest.planned(schedule), "match")
    if contest.budget.seconds:
        size = f"for up to {file.budget}"
    kind = "solo" if contest.solo else file.format
    yield f"{contest.game.name}, {kind}: {counted(len(schedule.entrants), 'player')}, {size}"
    yield from contest.game.warnings
    if note := schedule.note():
        yield note
    yield from tournament.field.notices()
    if contest.solo and tournament.field.newcomers():
        yield "warning: newcomers play the same deals, which any log that you published gives away"
    if is_guessable(file.seed):
        yield "warning: a bot could guess this short seed; leave 'seed' out for a real contest"


def _launch_notices(contest: Contest, field: Field) -> Iterator[str]:
    if all(bot.trusted for bot in field.bots.values()):
        yield "Sandbox: not needed, as every bot is built in."
    else:
        yield sandbox_notice(contest.settings.sandbox)
        yield from reuse_warnings(contest.settings, len(contest.sides))
        if contest.settings.sandbox == "none" and contest.game.hidden:
            yield "Bots could remember cards, so every match gets a deal of its own."
    for bot in field.bots.values():
        if bot.failure:
            yield f"{bot.name} forfeits: {excerpt(bot.failure, 200)}"
