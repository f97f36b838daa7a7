"""Says what a launched bot was doing when its time ran out, and advises only what fits."""

import contextlib
import os
from collections.abc import Callable, Collection

from referee.proxy import procfs
from referee.proxy.clock.fair import Clock
from referee.proxy.sandbox.isolation import syscalls

_COMPUTING = "It was computing: do less work, or stop sooner."
_ASLEEP = "It was asleep, or waiting for something other than the referee."
_WAITING = (
    "It was waiting for input. If the answer was written, flush the output after each message,"
    " and do not read past the end of the line."
)
_STOPPED = "It had stopped itself."
_GAVE_WAY = "It kept giving up its core, as a loop that polls, yields or reads a disk does."
_NOT_CONNECTED = "It had not connected to the referee."
_LEFT_OVER = (
    "It kept working after an answer, and a bot that does is paused between its turns:"
    " what is left of that work counts in the next turn."
)

_READS = ("read", "readv", "recvfrom", "recvmsg")
_SLEEPS = ("nanosleep", "clock_nanosleep")
# Which argument of each gives its time limit, and the value that means none.
_FOREVER = 2**32 - 1
_POLLS = {
    **dict.fromkeys(("epoll_wait", "epoll_pwait"), (3, _FOREVER)),
    **dict.fromkeys(("select", "pselect6"), (4, 0)),
    "poll": (2, _FOREVER),
    "ppoll": (2, 0),
}


def diagnose(
    clock: Clock,
    pids: Collection[int],
    *,
    is_connected: bool,
    left_work: bool,
    has_spoken: Callable[[], bool],
) -> str:
    activity = _activity(clock, pids)
    if activity == _WAITING and has_spoken():  # Its answer came just too late.
        activity = _COMPUTING if clock.was_computing() else _ASLEEP
    if left_work and activity == _COMPUTING:
        return f"{_LEFT_OVER} {activity}"
    if not is_connected:
        return _NOT_CONNECTED if activity == _WAITING else f"{_NOT_CONNECTED} {activity}"
    return activity


def _activity(clock: Clock, pids: Collection[int]) -> str:
    if clock.gave_way():
        return _GAVE_WAY
    threads = [(pid, tid) for pid in pids for tid in procfs.threads(pid)]
    states = {status.state for pid, tid in threads if (status := procfs.stat(pid, tid))}
    if b"R" in states and clock.was_computing():
        return _COMPUTING
    if b"T" in states:
        return _STOPPED
    waits = {(pid, tid): _wait_of(pid, tid) for pid, tid in threads}
    # A runtime's own threads wait in every way, so a first thread's sleep counts for most.
    if _WAITING in waits.values() and _ASLEEP not in (waits.get((pid, pid)) for pid in pids):
        return _WAITING
    return _ASLEEP


def _wait_of(pid: int, tid: int) -> str | None:
    fields = procfs.read(f"/proc/{pid}/task/{tid}/syscall").split()
    if len(fields) < 7:  # It is running, or hidden from us.
        return None
    number, *arguments = (int(field, 0) % 2**32 for field in fields[:7])
    with contextlib.suppress(OSError):
        call = next((n for n in (*_READS, *_SLEEPS, *_POLLS) if syscalls.number(n) == number), "")
        if call in _POLLS:
            place, forever = _POLLS[call]
            return _WAITING if arguments[place] == forever else _ASLEEP
        if call in _READS:
            source = os.readlink(f"/proc/{pid}/fd/{arguments[0]}")
            is_input = source == os.readlink(f"/proc/{pid}/fd/0") or source.startswith("socket:")
            return _WAITING if is_input else None
        return _ASLEEP if call else None
    return None
