"""Gives each match a core, spreading the matches of all referees on the host over the cores.

The bots of one match share their core, as they take turns. A claim is a name in Linux's abstract
socket space, which the kernel frees when its holder ends, however it ends. Lock files would need
a folder that every user can write to.
"""

import errno
import os
import socket
import threading
import weakref

from referee.proxy import procfs

_MOST_MATCHES_A_CORE = 64


class Core:
    """It is claimed for as long as somebody holds this object."""

    def __init__(self, number: int, claim: socket.socket) -> None:
        self.number = number
        self.programs: weakref.WeakSet[object] = weakref.WeakSet()  # Those that run on it.
        weakref.finalize(self, claim.close)


# A thread plays one match at a time.
_claimed: weakref.WeakValueDictionary[tuple[int, int], Core] = weakref.WeakValueDictionary()


def claim() -> Core:
    player = (os.getpid(), threading.get_ident())
    allowed = os.sched_getaffinity(0)
    core = _claimed.get(player)
    if not core or core.number not in allowed:
        core = _claimed[player] = _least_used(allowed)
    return core


def _least_used(allowed: set[int]) -> Core:
    # A round trip is quickest on the core that the referee is already on.
    fields = procfs.read("/proc/thread-self/stat").rpartition(b")")[2].split()
    here = int(fields[36]) if len(fields) > 36 else 0
    numbers = sorted(allowed, key=lambda number: (number < here, number))
    name = socket.socket(socket.AF_UNIX)
    for place in range(_MOST_MATCHES_A_CORE):
        for number in numbers:
            try:
                name.bind(f"\0referee-core-{number}-{place}")
            except OSError as error:
                if error.errno == errno.EADDRINUSE:
                    continue
            return Core(number, name)
    return Core(numbers[0], name)
