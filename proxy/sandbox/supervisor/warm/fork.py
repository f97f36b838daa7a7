"""A fork of the warm process becomes a bot. No code of the bot runs until this returns."""

import os
import pickle
import socket
from collections.abc import Callable
from typing import NamedTuple

from referee.proxy import procfs
from referee.proxy.sandbox.isolation import namespaces, syscalls
from referee.proxy.sandbox.messages import LONGEST_MESSAGE
from referee.proxy.sandbox.supervisor.confinement import Confinement


class Request(NamedTuple):
    """The bot's stdin, stdout and stderr come with it."""

    confinement: Confinement
    argv: list[str]
    env: dict[str, str]
    sandbox: int  # Under bubblewrap: a process in the sandbox to join.


def become_bot(supervisor: socket.socket, check_imports: Callable[[], None]) -> list[str]:
    """Gives the bot's command. It reports in as the line of shell in start.py does.

    With the report goes a socket in the sandbox's network, or the syscall broker's descriptor.
    """
    data, streams, _, _ = socket.recv_fds(supervisor, LONGEST_MESSAGE, 3)
    confinement, argv, env, sandbox = Request._make(pickle.loads(data))
    for target, descriptor in zip(range(3), streams, strict=True):
        os.dup2(descriptor, target)
    confinement.take_limits_and_user()
    if sandbox:
        namespaces.join(sandbox)
    if os.fork():  # The child has a number in the sandbox, and passes to the supervisor.
        os._exit(0)
    os.setsid()
    syscalls.prctl(syscalls.PR_SET_DUMPABLE, 1)  # As after an exec: its use can then be counted.
    if sandbox:
        namespaces.drop_powers()
    broker = confinement.restrict()
    os.chdir(confinement.working_folder)
    check_imports()
    handed = socket.socket().detach() if sandbox and confinement.port else broker
    socket.send_fds(supervisor, [b"\n"], [] if handed is None else [handed])
    if not supervisor.recv(1) or not (sandbox or confinement.tie_to_supervisor()):
        os._exit(1)
    supervisor.close()
    os.closerange(3, max(procfs.numbers_in("/proc/self/fd")) + 1)
    os.environ.update(env, PWD=os.getcwd())
    return argv
