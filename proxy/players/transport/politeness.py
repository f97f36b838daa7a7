"""Waiting for a program without taking its core each time that it writes.

Linux lets a thread under SCHED_BATCH wait until the running one stops or has had its slice. A
program would inherit that policy, so a thread must end its politeness before it starts one.
"""

import os
import threading
from contextlib import suppress


class _Politeness(threading.local):
    """It lasts from turn to turn, since changing the policy is slow beside a quick turn."""

    is_on = _has_changed_policy = False

    def switch(self, on: bool) -> None:
        self.is_on = on
        with suppress(OSError):  # Some containers refuse it.
            if on and os.sched_getscheduler(0) == os.SCHED_OTHER:  # Else the operator chose one.
                self._has_changed_policy = True  # First, since Ctrl-C may come during the call.
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
            elif not on and self._has_changed_policy:
                os.sched_setscheduler(0, os.SCHED_OTHER, os.sched_param(0))
                self._has_changed_policy = False


politeness = _Politeness()
