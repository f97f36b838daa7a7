"""Sends any job to a cluster, with the bots and the game that it holds.

Each bot travels once, by content hash, and is built and sandboxed where it lands.
"""

import io
import pickle
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from referee.admin.match.settings import MatchSettings
from referee.admin.series.pools.cluster import (
    ClusterPool,
    SharedFile,
    fetch,
    fetch_folder,
    in_own_process,
)
from referee.admin.series.pools.pool import Reply, Task, attempt
from referee.engine.files.errors import RefereeError
from referee.engine.game import GameSpec
from referee.engine.game_files import game_files, undeclared_files
from referee.proxy.bot import Bot, Tier
from referee.proxy.intake import BotBuilder, Environment, pack
from referee.proxy.sandbox import choose_tier


class _Terms(NamedTuple):
    """What a worker must offer."""

    version: str
    sandbox: str  # As asked for.
    strangers: bool  # Whether any bot needs it.


class _Shipment(NamedTuple):
    job: bytes
    files: Mapping[SharedFile, str]  # With a game's folder on the machine that sent it.
    terms: _Terms
    environment: Environment
    base: Path


class ShippingPool(ClusterPool):
    def send_ahead(self, bots: Collection[Bot], builder: BotBuilder, sandbox: str) -> None:
        """Comes before any job. After it, the bots' files are not needed on this machine."""
        self.expect(builder, sandbox, strangers=not all(bot.trusted for bot in bots))
        for bot in bots:
            if not bot.failure:
                self._file_of(bot)

    def expect(self, builder: BotBuilder, sandbox: str, strangers: bool) -> None:
        """In place of `send_ahead`, where the bots are not known yet."""
        terms = _Terms(version("referee"), sandbox, strangers)
        self.check_workers(partial(_tier, terms))
        self._setup = terms, builder.environment, builder.base.resolve()
        self._files: dict[Bot | GameSpec, SharedFile] = {}

    def keep_only(self, bots: Collection[Bot]) -> None:
        """Frees the scheduler of all others. No job that is out may hold one of those."""
        for held in [h for h in self._files if isinstance(h, Bot) and h not in bots]:
            if (file := self._files.pop(held)) not in self._files.values():
                self.unshare(file)

    def _file_of(self, held: Bot | GameSpec) -> SharedFile:
        if held not in self._files:
            self._files[held] = self._share(held)
        return self._files[held]

    def _share(self, held: Bot | GameSpec) -> SharedFile:
        if isinstance(held, Bot):
            return self.share(pack(held))
        files = *game_files(held), *undeclared_files(held)
        return self.share_folder({file.name: file.path.read_bytes() for file in files})

    def _call(self, task: Task) -> Callable[[], Reply]:
        packer = _Packer(pickled := io.BytesIO(), self._file_of)
        packer.dump((task.function, task.job))
        return _Delivery(_Shipment(pickled.getvalue(), packer.files, *self._setup))


class _Packer(pickle.Pickler):
    """Leaves out of a job whatever is true only of this machine."""

    def __init__(self, into: io.BytesIO, file_of: Callable[[Bot | GameSpec], SharedFile]) -> None:
        super().__init__(into)
        self._file_of = file_of
        self.files: dict[SharedFile, str] = {}

    def persistent_id(self, value: object) -> object:
        if isinstance(value, MatchSettings):
            return MatchSettings, tuple(value)
        if isinstance(value, GameSpec) and value.plugin:
            main = Path(value.plugin)
            self.files[file := self._file_of(value)] = str(main.parent)
            return GameSpec, value._replace(plugin=None), file, main.name
        if isinstance(value, Bot) and not value.failure:
            self.files[file := self._file_of(value)] = ""
            return Bot, file
        return None


class _Delivery:
    """Not a tuple or a partial, in which Dask would search for tasks of its own."""

    def __init__(self, shipment: _Shipment) -> None:
        self._shipment = shipment

    def __call__(self) -> Reply:
        reply = attempt(_receive, self._shipment)
        return reply.value or reply


def _receive(shipment: _Shipment) -> Reply:
    paths = {
        file: fetch_folder(file) if folder else fetch(file)
        for file, folder in shipment.files.items()
    }
    try:
        return in_own_process(_perform, (shipment, paths))
    except RefereeError as error:  # It may give a line of the game, in our copy of it.
        message = str(error)
        for file, original in shipment.files.items():
            message = message.replace(str(paths[file]), original)
        raise RefereeError(message) from None


def _perform(received: tuple[_Shipment, Mapping[SharedFile, Path]]) -> object:
    function, job = _Unpacker(*received).load()
    try:
        return function(job)
    except RefereeError:
        _built.clear()  # The cache may have been pruned, and then the next attempt builds anew.
        raise


_built: dict[tuple[SharedFile, Tier], Bot] = {}


class _Unpacker(pickle.Unpickler):
    """Fills in this machine's own sandbox, paths and builds."""

    def __init__(self, shipment: _Shipment, paths: Mapping[SharedFile, Path]) -> None:
        super().__init__(io.BytesIO(shipment.job))
        self._paths = paths
        self._builder = BotBuilder(_tier(shipment.terms), shipment.environment, shipment.base)

    def persistent_load(self, left_out: Any) -> object:
        kind, *parts = left_out
        if kind is MatchSettings:
            return MatchSettings(*parts[0])._replace(sandbox=self._builder.tier)
        if kind is GameSpec:
            return parts[0]._replace(plugin=str(self._paths[parts[1]] / parts[2]))
        if (key := (parts[0], self._builder.tier)) not in _built:
            _built[key] = self._builder.unpack(self._paths[parts[0]].read_bytes())
        return _built[key]


@lru_cache
def _tier(terms: _Terms) -> Tier:
    if (here := version("referee")) != terms.version:
        raise RefereeError(f"it has Referee {here}, and this run uses {terms.version}")
    tier = choose_tier(terms.sandbox)
    if terms.strangers and tier == "none" != terms.sandbox:
        raise RefereeError("no sandbox works there; run `referee doctor` on that machine")
    return tier
