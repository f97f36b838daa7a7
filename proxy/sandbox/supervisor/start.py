"""Starts a program inside its tier.

The last step inside the sandbox is a line of shell that reports in, waits for the supervisor's
answer, and only then becomes the program. So whatever goes wrong before that report is the host's
fault, and nothing that a bot does can pass for it. A warm fork reports in the same way. Under
bubblewrap it is a guest in the sandbox, which the shell then keeps open.
"""

import contextlib
import fcntl
import os
import signal
import socket
from collections.abc import Sequence
from typing import NoReturn

from referee.proxy.sandbox import system_files
from referee.proxy.sandbox.isolation import bubblewrap, landlock, namespaces, seccomp
from referee.proxy.sandbox.isolation.syscall_broker import SyscallBroker
from referee.proxy.sandbox.messages import HOST, LaunchSpec
from referee.proxy.sandbox.supervisor import folders, forked_python
from referee.proxy.sandbox.supervisor.confinement import Confinement
from referee.proxy.sandbox.supervisor.limits import LimitMonitor, file_cap, set_kernel_limits
from referee.proxy.sandbox.supervisor.reports import Report, read_report, report_sockets
from referee.proxy.sandbox.supervisor.warm.fork import Request
from referee.proxy.sandbox.supervisor.warm.pool import WarmPool

SHELL_NAME = "referee-launch"  # What the shell calls itself when it cannot start the program.

# The program's stdin and stdout travel as 3 and 4. As 0 and 1, bubblewrap would hold them open.
_LAST_STEP = (
    "echo >&5 && read -r has_guest <&5 || exit; "
    '[ "$has_guest" ] || exec "$@" <&3 >&4 3<&- 4<&- 5<&-; exec 3<&- 4<&-; read -r _ <&5'
)
_FILTER = 6
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
_SETUP_SECONDS = 60


class ConfinedProgram:
    """Everything that must be undone when it ends is put on `cleanup`."""

    def __init__(self, spec: LaunchSpec, cleanup: contextlib.ExitStack, warm: WarmPool) -> None:
        if spec.folder and not os.path.lexists(spec.folder):
            raise OSError(f"{spec.folder} is gone; run this again, which rebuilds the cache")
        self.child = self.pid = self.group = self.sandbox_group = 0
        self.helpers: set[int] = set()  # The processes of the sandbox itself.
        self.is_guest = False  # It has joined its sandbox, and has a group of its own there.
        self._status: int | None = None
        self.listener: socket.socket | None = None
        self.broker: SyscallBroker | None = None
        self._spec, self._cleanup, self._warm = spec, cleanup, warm
        self._landlock = landlock.version() if spec.tier == "landlock" else 0
        self._readable = [*spec.readable, spec.folder] if spec.folder else spec.readable
        self._writable = self._lend_folder()
        self._scratch = self._make_scratch()
        self._port = self._reserve_port()
        self.monitor = spec.limits and LimitMonitor(spec, spec.limits, self._writable)
        self._confinement = Confinement(
            spec,
            self._readable,
            self._writable,
            os.path.realpath(spec.folder) if spec.folder else self._scratch or "/",
            self._port,
            self._landlock,
            os.getpid(),
        )

    def start(self, pipes: Sequence[int], stderr: int) -> bool:
        """False if the sandbox could not be set up. The reason is then on `stderr`."""
        spec = self._spec
        with contextlib.ExitStack() as stack:
            nothing = stack.enter_context(open(os.devnull, "rb", buffering=0)).fileno()
            streams = (*(pipes or (nothing, stderr)), stderr)
            if spec.user:
                for pipe in (*pipes, stderr):
                    os.fchown(pipe, spec.user.uid, spec.user.gid)  # So /dev/stderr opens.
            if spec.tier != "bwrap" and self._start_warm(streams):
                return True
            ours, theirs = report_sockets(socket.SOCK_STREAM, _SETUP_SECONDS)
            self._cleanup.enter_context(ours)
            with theirs:
                self._begin([nothing, stderr, stderr, *streams[:2], theirs.fileno()], stack)
            if not (report := read_report(ours)):
                return False
            if spec.tier == "bwrap":
                self.sandbox_group = os.getpgid(report.pid)
                self.helpers = {self.child, self.sandbox_group}
                if self._start_warm(streams, report.pid):
                    self.helpers.add(report.pid)
                    ours.send(b"wait\n")
                    return True
            if spec.is_spawned():
                set_kernel_limits(report.pid, spec)
            self._take_report(report)
            ours.send(b"\n")
        return True

    def status_after(self, pid: int, wait_status: int) -> int | None:
        """Its exit status, if that is known now that this child of the supervisor has ended."""
        status = os.waitstatus_to_exitcode(wait_status)
        if pid == self.child and (self._status is None or status < 0):
            self._status = status
        elif pid == self.pid and self._status is None:
            self._status = 128 - status if status < 0 else status  # As bubblewrap passes it on.
        return self._status

    def _begin(self, descriptors: list[int], stack: contextlib.ExitStack) -> None:
        argv, env = self._command(descriptors, stack)
        if self._spec.is_spawned():
            self.child = bubblewrap.spawn(argv, descriptors, _IGNORED_BY_PYTHON)
        elif child := os.fork():
            self.child = child
        else:
            self._become(argv, env, descriptors)

    def _lend_folder(self) -> list[str]:
        spec = self._spec
        if spec.connect or not spec.folder:
            return []
        folder = os.path.realpath(spec.folder)
        handle = os.open(folder, os.O_RDONLY)  # The build could put a link in the folder's place.
        self._cleanup.callback(os.close, handle)
        before = os.fstat(handle)
        self._cleanup.callback(os.fchmod, handle, before.st_mode & 0o7777)
        if spec.user:
            self._cleanup.callback(folders.hand_over, folder, before.st_uid, before.st_gid)
            folders.hand_over(folder, spec.user.uid, spec.user.gid)
        return [spec.folder]

    def _make_scratch(self) -> str | None:
        if not self._spec.limits:
            return None
        if self._spec.tier == "bwrap":
            return bubblewrap.SCRATCH
        scratch = os.path.join(self._spec.temporary, f"referee-scratch-{os.urandom(8).hex()}")
        os.mkdir(scratch, 0o700)
        self._cleanup.callback(folders.remove, scratch)
        if user := self._spec.user:
            os.chown(scratch, user.uid, user.gid)
        self._writable.append(scratch)
        return scratch

    def _reserve_port(self) -> int | None:
        if self._spec.connect != "tcp":
            return None
        if self._spec.tier == "bwrap":
            return bubblewrap.PORT
        return self._listen(socket.socket(), 0)

    def _listen(self, sock: socket.socket, port: int) -> int:
        self.listener = self._cleanup.enter_context(sock)
        sock.bind((HOST, port))
        sock.listen(1)
        return int(sock.getsockname()[1])

    def _command(
        self, descriptors: list[int], stack: contextlib.ExitStack
    ) -> tuple[list[str], dict[str, str]]:
        spec = self._spec
        argv, env = spec.filled(self._scratch, self._port)
        if spec.preload:
            forked_python.preload(spec.preload)
            return argv, env
        argv = ["/bin/sh", "-c", _LAST_STEP, SHELL_NAME, *argv]
        if spec.tier == "landlock":
            # Worked out before the fork, so that later programs find them ready.
            seccomp.program(self._landlock), system_files.system_paths()
        if spec.tier != "bwrap" or not spec.limits:
            return argv, env
        reader, writer = os.pipe()
        stack.callback(os.close, reader)
        with open(writer, "wb") as pipe:
            pipe.write(seccomp.program())
        descriptors.append(reader)
        folder, size = self._confinement.working_folder, file_cap(spec.limits)
        words = bubblewrap.arguments(self._readable, self._writable, folder, env, size, _FILTER)
        # The program's environment must not act on bubblewrap itself, outside the sandbox.
        return [spec.bwrap, *words, *argv], {}

    def _become(self, argv: list[str], env: dict[str, str], descriptors: list[int]) -> NoReturn:
        """In the child: confines itself, then execs."""
        spec, confinement = self._spec, self._confinement
        try:
            signal.set_wakeup_fd(-1)
            for number in (*_IGNORED_BY_PYTHON, signal.SIGTERM, signal.SIGINT):
                signal.signal(number, signal.SIG_DFL)
            spare = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in descriptors]
            for target, descriptor in enumerate(spare):
                os.dup2(descriptor, target)
            os.setsid()
            confinement.take_limits_and_user()
            if (broker := confinement.restrict()) is not None:
                socket.send_fds(socket.socket(fileno=os.dup(5)), [b"."], [broker])
            if spec.tier != "bwrap":
                os.chdir(confinement.working_folder)
            if confinement.tie_to_supervisor():
                if spec.preload:
                    forked_python.run(argv, env)
                os.execve(argv[0], argv, env)
        except BaseException as error:
            os.write(2, str(error).encode(errors="replace"))
        finally:
            os._exit(1)

    def _start_warm(self, streams: Sequence[int], sandbox: int = 0) -> bool:
        """A fork of a warm process takes the program's place, if one is to be had."""
        if not self._spec.warm:
            return False
        request = Request(self._confinement, *self._spec.filled(self._scratch, self._port), sandbox)
        if not (fork := self._warm.fork(request, streams)):
            return False
        with fork.connection:
            self.is_guest = bool(sandbox)
            self.child = self.child or fork.report.pid
            self._take_report(fork.report)
            if self.monitor:
                self.monitor.excuse_memory(fork.spare_memory)
            fork.connection.send(b"\n")
        return True

    def _take_report(self, report: Report) -> None:
        self.pid, handed = report
        self.group = os.getpgid(self.pid)
        if self._spec.tier != "bwrap":
            if handed is not None:
                self._cleanup.callback(os.close, handed)
                self.broker = SyscallBroker(handed, self.group, self._writable, self._port)
        elif self.monitor:
            self.monitor.tmpfs = os.open(f"/proc/{self.pid}/root{bubblewrap.SCRATCH}", os.O_PATH)
            self._cleanup.callback(os.close, self.monitor.tmpfs)
            if handed is not None:
                self._listen(socket.socket(fileno=handed), bubblewrap.PORT)
            elif self._port:
                self._listen(namespaces.socket_beside(self.pid), self._port)
