"""Does all that a ladder does by itself. One thread decides, and worker processes do the work.

No job is ever stored as running. Whatever has no result in the store is still to be done, so a
kill at any moment leaves nothing to repair.
"""

import shutil
import time
from contextlib import ExitStack

from referee.admin.contest.ladder.activity import Activity
from referee.admin.contest.ladder.setup import Ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.store.log_budget import LogBudget
from referee.admin.contest.ladder.work.bots import Bots
from referee.admin.contest.ladder.work.challenges import ChallengeWork
from referee.admin.contest.ladder.work.checks import Checker, CheckWork
from referee.admin.contest.ladder.work.dealer import Dealer
from referee.admin.contest.ladder.work.pools import Pools
from referee.admin.contest.ladder.work.queue import Queue
from referee.admin.contest.ladder.work.ranked import RankedWork
from referee.admin.contest.ladder.work.retries import Retries
from referee.admin.contest.ladder.work.trials import TrialWork
from referee.admin.progress import Notify

_SCRATCH = ".work"
_LONGEST_SLEEP = 2.0  # Nothing announces a deadline, or a worker that joins the cluster.


class Runner(ExitStack):
    """Use it in a `with` block. `activity` and `stop` are for any thread."""

    def __init__(
        self,
        ladder: Ladder,
        store: LadderStore,
        jobs: int | None = None,
        cluster: str | None = None,
        notify: Notify = lambda text: None,
        checker: Checker | None = None,
    ) -> None:
        super().__init__()
        self._store, self._stopped, self._activity = store, False, Activity()
        scratch = store.database.folder.resolve() / _SCRATCH
        shutil.rmtree(scratch, ignore_errors=True)
        with ExitStack() as opened:
            opened.callback(shutil.rmtree, scratch, ignore_errors=True)
            self._pools = Pools(ladder, jobs, cluster, notify, store.changed.set)
            opened.callback(self._pools.close)
            self._retries = Retries(store.troubles, notify)
            self._queue = queue = Queue(self._pools, self._retries)
            self._bots = bots = Bots(ladder, store, queue, scratch)
            bots.enter_references(self._pools.local)
            self._budget = LogBudget(store.database)
            dealer = Dealer(ladder, store, queue, bots, self._budget)
            self._trials = TrialWork(store, queue, bots, dealer)
            self._challenges = ChallengeWork(store, dealer)
            self._checks = CheckWork(checker, store, queue, self._budget, scratch)
            self._ranked = RankedWork(ladder, store, queue, dealer)
            self.push(opened.pop_all())

    def run(self) -> None:
        """Until `stop`. A failure of ours is shown to the staff, and the job is tried again."""
        while not self._stopped:
            self._store.changed.clear()
            self._step()
            due = min(self._retries.next_due(), self._ranked.next_due()) - time.monotonic()
            if not self._stopped:
                self._store.changed.wait(min(due, _LONGEST_SLEEP))

    def stop(self) -> None:
        self._stopped = True
        self._store.changed.set()

    def activity(self) -> Activity:
        return self._activity

    def _step(self) -> None:
        queue, attempt = self._queue, self._retries.attempt
        attempt("the cluster", self._pools.connect)
        queue.collect()
        self._retries.forget_old()
        attempt("dropping old logs", self._budget.trim)
        attempt("the queue", self._fill)
        ranked = self._ranked.waiting()
        resting = not (queue.running() or queue.waiting or ranked) and self._ranked.is_settled()
        workers = self._pools.capacity("match")
        self._activity = Activity(queue.running(), queue.waiting, ranked, resting, workers)

    def _fill(self) -> None:
        """Each kind of work takes the workers that those before it have left."""
        queue = self._queue
        queue.begin(paused=self._store.staff.paused())
        self._ranked.rate()
        sharing = [("the checks", self._checks.offer), ("ranked matches", self._ranked.offer)]
        for name, offer in (
            ("trials", self._trials.offer),
            ("challenges", self._challenges.offer),
            *(reversed(sharing) if queue.checks_are_ahead() else sharing),
        ):
            self._retries.attempt(name, offer)
        if self._bots.forget_unused():
            self._pools.keep_only(self._bots.held())
