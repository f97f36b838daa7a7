"""The limits that the kernel itself enforces on a program."""

import contextlib
import os
import resource

from referee.proxy import procfs
from referee.proxy.sandbox.messages import Order
from referee.proxy.sandbox.watch import THREADS_A_PROCESS

SLACK = 64 * 1024  # The kernel's caps on files lie just past the limit, so a breach can be seen.

_OPEN_FILES = 1024


def impose(pid: int, order: Order) -> None:
    os.sched_setaffinity(pid, order.cores)
    caps = {resource.RLIMIT_CORE: 0}
    if limits := order.limits:
        caps |= {resource.RLIMIT_NICE: 0, resource.RLIMIT_RTPRIO: 0}
        caps |= {resource.RLIMIT_FSIZE: limits.scratch + SLACK, resource.RLIMIT_NOFILE: _OPEN_FILES}
        # The kernel counts all of a user's threads, so this can only be a distant backstop.
        load = procfs.read("/proc/loadavg").partition(b"/")[2].split()
        others = (int(load[0]) if load else 0) + 2048 + 128 * (os.cpu_count() or 1)
        caps[resource.RLIMIT_NPROC] = others + THREADS_A_PROCESS * limits.processes
        with contextlib.suppress(OSError), open(f"/proc/{pid}/oom_score_adj", "wb", 0) as file:
            file.write(b"1000")  # If the host runs out of memory, bots go before the referee.
    for kind, cap in caps.items():
        hard = resource.getrlimit(kind)[1]
        cap = cap if hard == resource.RLIM_INFINITY else min(cap, hard)
        resource.prlimit(pid, kind, (cap, cap))
