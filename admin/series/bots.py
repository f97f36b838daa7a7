"""Makes bots ready to play, and says how they will be confined."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from referee.admin.match.play import registration_foul
from referee.admin.match.settings import MatchSettings, usual_seats
from referee.admin.progress import SILENT, Progress, Reporter
from referee.admin.series.pools.pool import Pool
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.plugin.private import refuse_to_show
from referee.engine.registry import make_game
from referee.proxy.bot import Bot, Command, Tier
from referee.proxy.intake import BotBuilder, Override, Submission

J = TypeVar("J")
R = TypeVar("R")

_REMOTE = "remote"
_SLOW_ENOUGH_TO_SHOW = 20


class BotSource(NamedTuple):
    # A spec; a folder, archive or file; loose files by name; or work that is unpacked.
    given: str | Path | Mapping[str, Path] | Submission
    name: str | None = None
    run: str | None = None  # Of a submission: the command of a second program.
    override: Override = Override()  # For files that are not unpacked yet.


def prepare_bots(
    builder: BotBuilder, sources: Sequence[BotSource], pool: Pool, reporter: Reporter = SILENT
) -> list[Bot | InputError | RefereeError]:
    """A fault in a bot gives a bot with a `failure`. An error is the operator's, or ours."""
    # Here, as a worker has not loaded the game.
    refuse_to_show(builder.base / s.given for s in sources if isinstance(s.given, str))
    refuse_to_show(s.given for s in sources if isinstance(s.given, Path))  # These hold the base.
    return run_each(pool, partial(_prepare, builder), sources, reporter, "bots ready")


def run_each(
    pool: Pool, function: Callable[[J], R], jobs: Sequence[J], reporter: Reporter, noun: str
) -> list[R | InputError | RefereeError]:
    """In the order of `jobs`. An error stops none of the others."""
    values: dict[int, R | InputError | RefereeError] = {}
    shown = reporter if len(jobs) >= _SLOW_ENOUGH_TO_SHOW else SILENT
    with Progress(shown, len(jobs), noun) as progress:
        for done in pool.run(partial(_or_refusal, function), enumerate(jobs)):
            values[done.job[0]] = RefereeError(done.error) if done.value is None else done.value
            progress.advance()
    return [values[index] for index in range(len(jobs))]


def _or_refusal(function: Callable[[J], R], job: tuple[int, J]) -> R | InputError:
    try:
        return function(job[1])
    except InputError as error:
        return error


def _prepare(builder: BotBuilder, source: BotSource) -> Bot:
    if isinstance(source.given, Submission):
        return builder.build(source.given, source.run)
    if isinstance(source.given, str):
        return builder.prepare(source.given, source.name)
    return builder.build(
        builder.receive(source.given, source.name)._replace(override=source.override)
    )


def check_engine(bot: Bot, settings: MatchSettings, pool: Pool) -> None:
    """Raises `UnfitPlayer` now, rather than in every match. A foul is left for its match.

    The pool keeps the process, for the engine's first match.
    """
    if bot.speaks == "uci":
        (done,) = pool.run(partial(_start_engine, settings), [bot])
        if done.error is not None:
            raise RefereeError(done.error)


def _start_engine(settings: MatchSettings, bot: Bot) -> None:
    registration_foul(bot, settings, seats=usual_seats(make_game(settings.game)))


def remote_bot(name: str) -> Bot:
    """Stands for a bot that somebody else starts, until it connects."""
    return Bot(name, _REMOTE, _REMOTE, Command(()))


def sandbox_of(tier: Tier, bots: Iterable[Bot]) -> Tier:
    """`tier` applies only to strangers' bots that we launch."""
    return "none" if all(bot.trusted or bot.digest == _REMOTE for bot in bots) else tier


def demand_sandbox(tier: Tier, asked: str) -> None:
    """Strangers' code runs unconfined only if the operator asked for that."""
    if tier == "none" != asked:
        raise InputError(
            "no sandbox works on this machine, so a bot could read or change your files. "
            "`referee doctor` says how to get one; if you trust every bot, add --sandbox none"
        )


def sandbox_notice(tier: Tier) -> str:
    if tier == "none":
        return "warning: sandbox: none. Each bot can do whatever you can on this machine."
    return f"Sandbox: {tier}."
