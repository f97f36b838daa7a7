"""Makes replays in a process of their own, so that a long match delays no other page."""

from collections import OrderedDict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from threading import BoundedSemaphore, Lock
from typing import NamedTuple

from referee.admin.match.log_xml import read_log
from referee.admin.series.pools.local import ProcessPool
from referee.admin.web.rendering import packed
from referee.admin.web.replay.page import replay_data
from referee.admin.web.replay.privacy import Privacy
from referee.admin.web.replay.sounds import scenario_folder
from referee.engine.files.errors import RefereeError, printable

_MOST_WAITING = 6  # Each holds one of the server's threads.
_BYTES_KEPT = 32 * 1024 * 1024


class Busy(Exception):
    """Too many replays are being made."""


class Wanted(NamedTuple):
    number: int
    names: Sequence[str]  # By seat, as the reader may know them.
    opponents: frozenset[int]  # The seats whose output the reader may not see.


class Shown(NamedTuple):
    data: str
    cases: Mapping[int, str]  # By seat.


class _Job(NamedTuple):
    wanted: Wanted
    log: bytes
    plugin: str | None
    triggers: Path | None


class Replays(ExitStack):
    """Use it in a `with` block, from any thread."""

    def __init__(self, plugin: str | None, triggers: Path | None) -> None:
        super().__init__()
        self._plugin, self._triggers = plugin, triggers
        self._pool = self.enter_context(ProcessPool(1))
        self._places, self._turn = BoundedSemaphore(_MOST_WAITING), Lock()
        self._kept: OrderedDict[Wanted, Shown] = OrderedDict()

    def get(self, wanted: Wanted, log: bytes) -> Shown:
        if kept := self._kept.get(wanted):
            return kept
        if not self._places.acquire(blocking=False):
            raise Busy
        try:
            with self._turn:
                return self._kept.get(wanted) or self._make(wanted, log)
        finally:
            self._places.release()

    def _make(self, wanted: Wanted, log: bytes) -> Shown:
        reply = self._pool.try_once(_replay, _Job(wanted, log, self._plugin, self._triggers))
        if not isinstance(shown := reply.value, Shown):
            raise RefereeError(f"match {wanted.number}: {reply.error or reply.refusal}")
        self._kept[wanted] = shown
        while sum(len(each.data) for each in self._kept.values()) > _BYTES_KEPT:
            self._kept.popitem(last=False)
        return shown


def _replay(job: _Job) -> Shown:
    number, names, opponents = job.wanted
    log = read_log(job.log, f"match {number}", job.plugin)
    sounds_in = scenario_folder(log.settings.triggers, job.triggers)
    data = replay_data(log, Privacy(stderr=True, opponents=opponents), sounds_in)
    for player, name in zip(data["players"], names, strict=True):
        player["name"] = printable(name)
    cases = {seat: case for seat, case in log.cases.items() if seat not in opponents}
    return Shown(packed(data), cases)
