"""Runs the visible checks on each accepted version, a few seconds at a time, so that no long
rubric keeps a worker from a new upload."""

import shutil
from functools import partial
from pathlib import Path
from typing import Protocol

from referee.admin.contest.ladder.activity import Work
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.checks import Checked, CheckResults
from referee.admin.contest.ladder.store.log_budget import LogBudget
from referee.admin.contest.ladder.store.records import Version
from referee.admin.contest.ladder.work.bots import Stored, described
from referee.admin.contest.ladder.work.queue import Job, Queue
from referee.admin.contest.ladder.work.turns import Turns
from referee.engine.seeds import derive


class Checker(Protocol):
    """It is called in a worker."""

    def __call__(self, stored: Stored, seed: int, folder: Path) -> Checked | None:
        """None if it must be called again. `folder` keeps what it has done so far."""


class CheckWork:
    def __init__(
        self,
        checker: Checker | None,
        store: LadderStore,
        queue: Queue,
        budget: LogBudget,
        scratch: Path,
    ) -> None:
        self._checker, self._store, self._queue = checker, store, queue
        self._budget, self._scratch = budget, scratch
        self._results, self._turns = CheckResults(store.database), Turns()
        self._seed: int = store.database.fact("seed")

    def offer(self) -> None:
        if not self._checker:
            return
        for version in self._turns.in_order(self._results.missing(), lambda each: each.team):
            key = f"checking {described(version)}"
            work = Work("checks", (version.name,), version.id, version.judged or version.arrived)
            seed = derive(self._seed, "checks", version.id, version.digest)
            function = partial(self._checker, seed=seed, folder=self._folder(version))
            stored = Stored(self._store.database.folder, version, self._scratch)
            done = partial(self._done, version)
            self._queue.offer(Job(key, key, work, "files", function, stored, done, version.team))

    def _folder(self, version: Version) -> Path:
        return self._scratch / f"checks-{version.id}"

    def _done(self, version: Version, checked: Checked | None) -> None:
        if checked:
            self._results.put(version.id, checked)
            self._budget.count(checked.page)
            self._turns.serve(version.team)
            shutil.rmtree(self._folder(version), ignore_errors=True)
