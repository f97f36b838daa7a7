"""The supervisor: a small process that starts one program at a time for the referee, and ends it.

It drains the program's stderr and checks its limits while the referee attends to other things.
As a subreaper it inherits every orphan, so it knows that nothing is left when it has no child.
It lives in a session of its own and clears up when its socket closes, so even `kill -9` of the
referee leaves nothing behind.
"""

import contextlib
import os
import select
import socket

from referee.proxy.sandbox import messages
from referee.proxy.sandbox.isolation import syscalls
from referee.proxy.sandbox.messages import AskedTime, LaunchSpec
from referee.proxy.sandbox.supervisor.shortages import with_cure
from referee.proxy.sandbox.supervisor.signals import Shutdown, catch_signals, read_signals
from referee.proxy.sandbox.supervisor.supervision import Supervision
from referee.proxy.sandbox.supervisor.warm.pool import WarmPool


def main(referee_descriptor: int, asked_descriptor: int) -> None:
    referee = socket.socket(fileno=referee_descriptor)
    referee.set_inheritable(False)
    asked = AskedTime(asked_descriptor)
    os.close(asked_descriptor)
    warm = WarmPool(referee)
    try:
        syscalls.prctl(syscalls.PR_SET_CHILD_SUBREAPER, 1)
        signals = catch_signals()
        while True:
            ready = select.select([referee_descriptor, signals], [], [])[0]
            if signals in ready:
                read_signals(signals)
            if referee_descriptor in ready:
                message, pipes = messages.receive(referee)
                if message is None:
                    raise Shutdown
                if isinstance(message, LaunchSpec):
                    ended = Supervision(message, referee, signals, asked, warm).run(pipes)
                    messages.send(referee, ended)
    except Shutdown:
        pass
    except Exception as error:
        reason = with_cure(error) if isinstance(error, OSError) else repr(error)
        with contextlib.suppress(OSError):
            messages.send(referee, messages.Failed(reason[:2000]))
    warm.close()
    os._exit(0)
