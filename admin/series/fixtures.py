"""A series says which bots play which deals, as fixtures, and gets each one's result back."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from referee.admin.match.log import Log
from referee.admin.match.play import play_match
from referee.admin.match.result import Result
from referee.admin.match.settings import MatchSettings
from referee.admin.progress import Progress
from referee.admin.series.bots import sandbox_of
from referee.admin.series.pools.pool import Done, Pool
from referee.engine.files.errors import InputError, RefereeError
from referee.engine.kinds import rolls_dice
from referee.engine.registry import make_game
from referee.proxy.bot import Bot, Tier
from referee.proxy.players.player import Player

T = TypeVar("T")

_GUESSABLE_SEED = 2**64


class Fixture(NamedTuple):
    """A match that is still to be played."""

    deal: int  # The same for all its rotations.
    rotation: int
    settings: MatchSettings
    bots: tuple[Bot, ...]  # In seat order.
    seed: int


class Finished(NamedTuple, Generic[T]):
    result: Result
    sandbox: Tier
    seconds: float
    kept: T  # What the series asked to keep of the log.


def make_fixture(
    deal: int, rotation: int, settings: MatchSettings, bots: Sequence[Bot], seed: int, unseen: int
) -> Fixture:
    """The rotations of a deal share `seed`, so that luck cancels out.

    A stranger's bot outside a sandbox could keep the cards or dice that it saw, so its match gets
    `unseen` instead, which no other match has.
    """
    strangers = not all(bot.trusted for bot in bots)
    remembers = strangers and sandbox_of(settings.sandbox, bots) == "none"
    game = make_game(settings.game)
    hidden = game.hidden or (len(bots) > 1 and rolls_dice(game))
    return Fixture(deal, rotation, settings, tuple(bots), unseen if remembers and hidden else seed)


def is_guessable(seed: int | None) -> bool:
    return seed is not None and abs(seed) < _GUESSABLE_SEED


def play_fixture(
    fixture: Fixture, keep: Callable[[Log], T], connected: Sequence[Player | Bot] = ()
) -> Finished[T]:
    """`connected` players take the place of the fixture's bots."""
    started = time.monotonic()
    try:
        log = play_match(fixture.settings, connected or fixture.bots, fixture.seed)
    except InputError as error:  # The settings were checked, so this is one deal's bad luck.
        raise RefereeError(str(error)) from error
    kept, sandbox = keep(log), sandbox_of(fixture.settings.sandbox, fixture.bots)
    return Finished(log.result, sandbox, time.monotonic() - started, kept)


def play_series(
    pool: Pool, fixtures: Iterable[Fixture], keep: Callable[[Log], T]
) -> Iterator[Done[Fixture, Finished[T]]]:
    """Each fixture as it ends. `keep` runs in the worker, so that whole logs need not travel."""
    ended = pool.run(partial(play_fixture, keep=keep), fixtures)
    return (done for done in ended if done.value or done.error is not None)  # Or it was withdrawn.


def tally(done: Done[Fixture, Finished[T]], progress: Progress) -> None:
    players = done.value.result.players if done.value else ()
    progress.advance(fouls=sum(bool(player.foul) for player in players), errors=not done.value)
