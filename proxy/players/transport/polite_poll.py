"""Waiting for a program without taking its core each time that it writes."""

import os
import select


def poll_politely(poll: select.poll, milliseconds: float) -> list[tuple[int, int]]:
    """Linux lets a thread under SCHED_BATCH wait until the running one stops or has had its slice.

    The policy lasts no longer than the wait, since any program that we start would inherit it.
    """
    no_priority = os.sched_param(0)
    try:
        if os.sched_getscheduler(0) != os.SCHED_OTHER:  # The operator has chosen another.
            return poll.poll(milliseconds)
        os.sched_setscheduler(0, os.SCHED_BATCH, no_priority)
    except OSError:  # Some containers refuse it.
        return poll.poll(milliseconds)
    try:
        return poll.poll(milliseconds)
    finally:
        os.sched_setscheduler(0, os.SCHED_OTHER, no_priority)
