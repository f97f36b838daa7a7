"""Our own failures: each is shown to the staff, and tried again after a wait that grows."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from referee.admin.contest.ladder.store.troubles import Troubles
from referee.admin.progress import Notify
from referee.admin.series.pools.pool import attempt
from referee.engine.files.errors import excerpt

FIRST_WAIT = 1.0
_LONGEST_WAIT = 300.0
_FORGET_AFTER = 900.0  # A job that has not failed again in this time is no longer wanted.
_TELL_AGAIN = 3600.0


class _Failures(NamedTuple):
    times: int = 0  # In a row.
    due: float = -math.inf


class Retries:
    """A `key` names one job. Several may share the `label` under which the staff see them."""

    def __init__(self, troubles: Troubles, notify: Notify) -> None:
        self._troubles, self._notify = troubles, notify
        self._failures: dict[str, _Failures] = {}
        self._noted: dict[str, float] = {}
        self._told: dict[str, float] = {}
        self._looked = time.monotonic()
        troubles.clear()  # All are tried again at once.

    def times(self, key: str) -> int:
        return self._failures.get(key, _Failures()).times

    def wait(self, key: str) -> float:
        """The seconds until it may be tried again."""
        return max(0.0, self._failures.get(key, _Failures()).due - time.monotonic())

    def next_due(self) -> float:
        """When the first wait ends, of those that had not ended at the last call."""
        since, self._looked = self._looked, time.monotonic()
        return min((f.due for f in self._failures.values() if f.due > since), default=math.inf)

    def attempt(self, label: str, action: Callable[[], object]) -> None:
        """For work of the scheduler's own, which is no more allowed to stop the ladder."""
        if self.wait(label):
            return
        if error := error_of(action):
            self.failed(label, label, error)
        else:
            self.forget(label, label)

    def failed(self, key: str, label: str, message: str, team: int | None = None) -> None:
        now, times = time.monotonic(), self.times(key)
        wait = min(FIRST_WAIT * 2 ** min(times, 20), _LONGEST_WAIT)
        self._failures[key] = _Failures(times + 1, now + wait)
        self._noted[label] = now
        error_of(lambda: self._troubles.note(label, message, team))  # The disk may be full.
        self._told = {each: at for each, at in self._told.items() if now - at < _TELL_AGAIN}
        if label not in self._told:
            self._told[label] = now
            with suppress(OSError):  # As may the disk under our output.
                cause = excerpt(message, 500)
                self._notify(f"warning: {label} failed, and that counts against nobody: {cause}")

    def forget(self, key: str, label: str | None = None) -> None:
        """The job has succeeded, or is no longer wanted."""
        self._failures.pop(key, None)
        if label in self._noted and not error_of(lambda: self._troubles.clear(label)):
            del self._noted[label]

    def forget_old(self) -> None:
        old = time.monotonic() - _FORGET_AFTER
        self._failures = {key: each for key, each in self._failures.items() if each.due > old}
        for label in [label for label, last in self._noted.items() if last < old]:
            self.forget(label, label)


def error_of(action: Callable[[], object]) -> str | None:
    reply = attempt(lambda act: act(), action)
    return str(reply.refusal) if reply.refusal else reply.error
