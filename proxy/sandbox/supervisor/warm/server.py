"""The warm process, once it has imported what its bots need: it forks whenever it is asked."""

import gc
import os
import signal
import socket
import sys
from functools import partial

from referee.proxy import procfs
from referee.proxy.sandbox import system_files
from referee.proxy.sandbox.isolation import landlock, seccomp, syscalls
from referee.proxy.sandbox.supervisor.warm.fork import become_bot

READY, FORKED = b"ready", b"forked"
_FORKS_OWN = 256 * 1024  # More memory than a fork takes to confine itself.

_Stamp = tuple[int, int] | None


def serve(needed: int = 0) -> list[str]:
    """Returns only in a fork, which is then a confined bot, and gives that bot's command.

    `needed` is the memory that a cold start would have taken by now. The bot is excused the rest.
    Stdout is the socket to the supervisor, so a library that prints as it loads is found out.
    """
    syscalls.prctl(syscalls.PR_SET_PDEATHSIG, signal.SIGKILL)
    sys.stdout.flush()
    if procfs.shares_with_forks():
        sys.exit("a library has started a thread, opened a file or mapped shared memory")
    _prepare_filters()
    supervisor = socket.socket(fileno=os.dup(1))
    check_imports = partial(_check_imports, {path: _stamp(path) for path in _module_folders()})
    gc.freeze()  # A collection would copy every page that holds an object.
    spare = procfs.own_memory() - needed + _FORKS_OWN if needed else 0
    modules = {name.partition(".")[0] for name in sys.modules}
    supervisor.send(b"%s %d %s" % (READY, spare, " ".join(modules).encode()))
    while descriptors := socket.recv_fds(supervisor, 1, 1)[1]:
        if not (child := os.fork()):
            try:
                supervisor.close()
                return become_bot(socket.socket(fileno=descriptors[0]), check_imports)
            except BaseException:
                os._exit(1)  # The bot starts cold, which gives the reason if that fails too.
        os.close(descriptors[0])
        os.waitpid(child, 0)
        supervisor.send(FORKED)
    os._exit(0)


def _prepare_filters() -> None:
    """So that each fork finds them ready."""
    system_files.system_paths()
    try:
        seccomp.program()
        seccomp.program(landlock.version())
    except OSError:
        pass  # Then no bot is started in that tier.


def _module_folders() -> set[str]:
    names = [name for name in sys.modules if "." not in name and name != "referee"]
    files = (getattr(sys.modules[name], "__file__", None) for name in names)
    return {os.path.dirname(file) for file in files if file}


def _stamp(path: str) -> _Stamp:
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return None
    status = os.fstat(descriptor)
    os.close(descriptor)
    return status.st_ino, status.st_mtime_ns


def _check_imports(stamps: dict[str, _Stamp]) -> None:
    """In the sandbox. A bot gets no module that it could not have imported there, just now."""
    if any(_stamp(folder) != stamp for folder, stamp in stamps.items()):
        raise OSError("a folder of modules has changed, or is hidden from bots")
