"""The steps by which a new process confines itself, be it about to exec or a warm fork."""

import os
import signal
from collections.abc import Sequence
from typing import NamedTuple

from referee.proxy.sandbox.isolation import landlock, syscalls
from referee.proxy.sandbox.messages import LaunchSpec
from referee.proxy.sandbox.supervisor.limits import set_kernel_limits


class Confinement(NamedTuple):
    spec: LaunchSpec
    readable: Sequence[str]
    writable: Sequence[str]
    working_folder: str
    port: int | None
    landlock: int  # Its version, in that tier.
    supervisor: int

    def take_limits_and_user(self) -> None:
        set_kernel_limits(os.getpid(), self.spec)
        if user := self.spec.user:
            os.setgroups([])
            os.setgid(user.gid)
            os.setuid(user.uid)
            syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)

    def restrict(self) -> int | None:
        """In the landlock tier, returns the descriptor on which the syscall broker is asked."""
        broker = None
        if self.spec.tier == "landlock":
            broker = landlock.confine(self.landlock, self.readable, self.writable, self.port)
        self._check_reach()
        return broker

    def tie_to_supervisor(self) -> bool:
        """False if that has gone already."""
        syscalls.prctl(syscalls.PR_SET_PDEATHSIG, signal.SIGKILL)
        return os.getppid() == self.supervisor

    def _check_reach(self) -> None:
        """Files that the host keeps from the bot's user are no fault of the bot."""
        user = self.spec.user
        for path in self.readable:
            try:
                os.stat(os.path.join(path, ".") if os.path.isdir(path) else path)
            except PermissionError:
                who = f"the user {user.name}" if user else "a bot, which has none of root's powers"
                raise OSError(f"{path} is out of reach of {who}; move it or open it up") from None
            except OSError:
                if path == self.spec.folder:
                    raise
