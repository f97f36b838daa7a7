"""One match of a contest, as a job for a worker."""

import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from referee.admin.contest.store.records import Finished, TurnTimes
from referee.admin.match.play import play_match
from referee.admin.match.settings import MatchSettings
from referee.admin.series.pools.pool import Done
from referee.engine.files.errors import InputError, RefereeError
from referee.proxy.bot import Bot
from referee.proxy.players.player import Player


class Fixture(NamedTuple):
    deal: int
    rotation: int
    settings: MatchSettings
    bots: tuple[Bot, ...]  # In seat order.
    seed: int


# Plays fixtures, wherever the bots are, and yields each once as it ends.
Venue = Callable[[Iterable[Fixture]], Iterator[Done[Fixture, Finished]]]


def play_fixture(fixture: Fixture, remote: Sequence[Player | Bot] = ()) -> Finished:
    """`remote` players, already connected, take the place of the fixture's bots."""
    started = time.monotonic()
    try:
        log = play_match(fixture.settings, remote or fixture.bots, fixture.seed)
    except InputError as error:  # The settings were checked, so this is one deal's bad luck.
        raise RefereeError(str(error)) from error
    confined = not remote and not all(bot.trusted for bot in fixture.bots)
    sandbox = fixture.settings.sandbox if confined else "none"
    result = log.result.to_json()
    seats = range(len(log.result.players))
    times = [TurnTimes.of([turn.charged for turn in log.turn_times(seat)]) for seat in seats]
    return Finished(result, times, zlib.compress(log.to_xml()), sandbox, time.monotonic() - started)
