"""Matches on a cluster: each bot travels by content hash, and is built and sandboxed there."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.fixture import Fixture, Venue, play_fixture
from referee.admin.contest.roster import Roster, builder_for
from referee.admin.contest.setup import Contest
from referee.admin.contest.store.records import Finished
from referee.admin.series.pools.cluster import ClusterPool, Parcel, fetch, in_own_process
from referee.admin.series.pools.pool import Done
from referee.engine.files.errors import RefereeError
from referee.proxy.bot import Bot, Tier
from referee.proxy.intake import BotBuilder, Environment, pack
from referee.proxy.sandbox import choose_tier


class _Terms(NamedTuple):
    """What a worker must offer."""

    version: str
    sandbox: str  # As asked for.
    strangers: bool  # Whether any bot needs it.


class _Shipment(NamedTuple):
    fixture: Fixture
    bots: tuple[Parcel | None, ...]  # None for a bot that forfeits.
    plugin: Parcel | None
    terms: _Terms
    environment: Environment | None
    base: Path


def cluster_venue(contest: Contest, roster: Roster, pool: ClusterPool) -> Venue:
    strangers = not all(bot.trusted for bot in roster.bots.values())
    terms = _Terms(version("referee"), contest.config.value.sandbox, strangers)
    pool.check_workers(partial(_tier, terms))
    parcels = {name: pool.share(pack(bot)) for name, bot in roster.bots.items() if not bot.failure}
    code, builder = contest.game.spec.plugin, builder_for(contest)
    plugin = pool.share(Path(code).read_bytes()) if code else None

    def ship(fixture: Fixture) -> _Shipment:
        bots = tuple(parcels.get(bot.name) for bot in fixture.bots)
        return _Shipment(fixture, bots, plugin, terms, builder.environment, builder.base.resolve())

    def venue(fixtures: Iterable[Fixture]) -> Iterator[Done[Fixture, Finished]]:
        for done in pool.run(_receive, map(ship, fixtures)):
            yield Done(done.job.fixture, done.value, done.error)

    return venue


@lru_cache
def _tier(terms: _Terms) -> Tier:
    if (here := version("referee")) != terms.version:
        raise RefereeError(f"it has Referee {here}, and the contest runs on {terms.version}")
    tier = choose_tier(terms.sandbox)
    if terms.strangers and tier == "none" != terms.sandbox:
        raise RefereeError("no sandbox works there; run `referee doctor` on that machine")
    return tier


def _receive(shipment: _Shipment) -> Finished:
    files = {parcel: fetch(parcel) for parcel in (*shipment.bots, shipment.plugin) if parcel}
    return in_own_process(_play, (shipment, files))


_built: dict[tuple[Parcel, Tier], Bot] = {}


def _play(job: tuple[_Shipment, dict[Parcel, Path]]) -> Finished:
    shipment, files = job
    fixture, tier = shipment.fixture, _tier(shipment.terms)

    def local(bot: Bot, parcel: Parcel | None) -> Bot:
        if parcel is None:
            return bot
        if (key := (parcel, tier)) not in _built:
            builder = BotBuilder(tier, shipment.environment, shipment.base)
            _built[key] = builder.unpack(files[parcel].read_bytes())
        return _built[key]

    game = fixture.settings.game
    if shipment.plugin:
        game = game._replace(plugin=str(files[shipment.plugin]))
    settings = fixture.settings._replace(game=game, sandbox=tier)
    bots = tuple(map(local, fixture.bots, shipment.bots))
    return play_fixture(fixture._replace(settings=settings, bots=bots))
