"""Starts a program inside its tier. This runs in the supervisor.

The last step inside the sandbox is a line of shell that reports in, waits for the supervisor's
word,
and only then becomes the program. So whatever goes wrong before that report is the host's fault,
and nothing that a bot does can pass for it.
"""

import contextlib
import fcntl
import os
import signal
import socket
import struct
from collections.abc import Sequence
from typing import NoReturn

from referee.proxy.sandbox import bubblewrap, folders, landlock, seccomp, syscalls, view
from referee.proxy.sandbox.caps import SLACK, impose
from referee.proxy.sandbox.messages import HOST, Order
from referee.proxy.sandbox.syscall_broker import Gate
from referee.proxy.sandbox.watch import Watch

SHELL_NAME = "referee-launch"  # What the shell calls itself when it cannot start the program.

# The program's stdin and stdout travel as 3 and 4. As 0 and 1, bubblewrap would hold them open.
_LAST_STEP = 'echo >&5 && read -r _ <&5 && exec "$@" <&3 >&4 3<&- 4<&- 5<&-'
_FILTER = 6
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
_SETUP_SECONDS = 60


class Program:
    """Everything that must be undone when it ends is put on `cleanup`."""

    def __init__(self, order: Order, cleanup: contextlib.ExitStack) -> None:
        self.child = self.pid = self.group = 0
        self.listener: socket.socket | None = None
        self.gate: Gate | None = None
        self._order, self._cleanup = order, cleanup
        self._landlock = landlock.version() if order.tier == "landlock" else 0
        self._writable = self._lend_folder()
        self._scratch = self._make_scratch()
        self._port = self._reserve_port()
        self.watch = order.limits and Watch(order.limits, self._writable)

    def start(self, pipes: Sequence[int], stderr: int) -> bool:
        """False if the sandbox could not be set up. The reason is then on `stderr`."""
        order = self._order
        with contextlib.ExitStack() as stack:
            ours, theirs = map(stack.enter_context, socket.socketpair())
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            ours.settimeout(_SETUP_SECONDS)
            nothing = stack.enter_context(open(os.devnull, "rb", buffering=0)).fileno()
            stdin, stdout = pipes or (nothing, stderr)
            if order.user:
                for pipe in (*pipes, stderr):
                    os.fchown(pipe, order.user.uid, order.user.gid)  # So /dev/stderr opens.
            descriptors = [nothing, stderr, stderr, stdin, stdout, theirs.fileno()]
            argv, env = self._command(descriptors, stack)
            supervisor = os.getpid()
            if order.is_spawned():
                self.child = _spawn(argv, descriptors)
            elif child := os.fork():
                self.child = child
            else:
                self._become(argv, env, descriptors, supervisor)
            theirs.close()
            if not self._await_report(ours):
                return False
            if order.is_spawned():
                impose(self.pid, order)
            self._finish_sandbox()
            ours.send(b"\n")
        return True

    def _lend_folder(self) -> list[str]:
        order = self._order
        if order.connect or not order.folder:
            return []
        folder = os.path.realpath(order.folder)
        handle = os.open(folder, os.O_RDONLY)  # The build could put a link in the folder's place.
        self._cleanup.callback(os.close, handle)
        before = os.fstat(handle)
        self._cleanup.callback(os.fchmod, handle, before.st_mode & 0o7777)
        if order.user:
            self._cleanup.callback(folders.hand_over, folder, before.st_uid, before.st_gid)
            folders.hand_over(folder, order.user.uid, order.user.gid)
        return [order.folder]

    def _make_scratch(self) -> str | None:
        if not self._order.limits:
            return None
        if self._order.tier == "bwrap":
            return bubblewrap.SCRATCH
        scratch = folders.make_scratch(self._order.temporary, self._order.user)
        self._cleanup.callback(folders.remove, scratch)
        self._writable.append(scratch)
        return scratch

    def _reserve_port(self) -> int | None:
        if self._order.connect != "tcp":
            return None
        if self._order.tier == "bwrap":
            return bubblewrap.PORT
        return self._listen(socket.socket(), 0)

    def _listen(self, sock: socket.socket, port: int) -> int:
        self.listener = self._cleanup.enter_context(sock)
        sock.bind((HOST, port))
        sock.listen(1)
        return int(sock.getsockname()[1])

    def _readable(self) -> list[str]:
        order = self._order
        return [*order.readable, order.folder] if order.folder else [*order.readable]

    def _command(
        self, descriptors: list[int], stack: contextlib.ExitStack
    ) -> tuple[list[str], dict[str, str]]:
        order = self._order
        argv, env = order.filled(self._scratch, self._port)
        argv = ["/bin/sh", "-c", _LAST_STEP, SHELL_NAME, *argv]
        if order.tier == "landlock":
            # Worked out before the fork, so that later programs find them ready.
            seccomp.program(self._landlock), view.system_paths()
        if order.tier != "bwrap" or not order.limits:
            return argv, env
        reader, writer = os.pipe()
        stack.callback(os.close, reader)
        with open(writer, "wb") as pipe:
            pipe.write(seccomp.program())
        descriptors.append(reader)
        folder = os.path.realpath(order.folder) if order.folder else bubblewrap.SCRATCH
        size = order.limits.scratch + SLACK
        words = bubblewrap.arguments(self._readable(), self._writable, folder, env, size, _FILTER)
        # The program's environment must not act on bubblewrap itself, outside the sandbox.
        return [order.bwrap, *words, *argv], {}

    def _become(
        self, argv: list[str], env: dict[str, str], descriptors: list[int], supervisor: int
    ) -> NoReturn:
        """In the child: confines itself, then execs."""
        order = self._order
        try:
            signal.set_wakeup_fd(-1)
            for number in (*_IGNORED_BY_PYTHON, signal.SIGTERM, signal.SIGINT):
                signal.signal(number, signal.SIG_DFL)
            spare = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in descriptors]
            for target, descriptor in enumerate(spare):
                os.dup2(descriptor, target)
            os.setsid()
            impose(os.getpid(), order)
            if order.user:
                os.setgroups([])
                os.setgid(order.user.gid)
                os.setuid(order.user.uid)
                syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
            if order.tier == "landlock":
                gate = landlock.confine(
                    self._landlock, self._readable(), self._writable, self._port
                )
                socket.send_fds(socket.socket(fileno=os.dup(5)), [b"."], [gate])
            self._check_reach()
            if order.tier != "bwrap":
                os.chdir(order.folder or self._scratch or "/")
            syscalls.prctl(syscalls.PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() == supervisor:
                os.execve(argv[0], argv, env)
        except BaseException as error:
            os.write(2, str(error).encode(errors="replace"))
        finally:
            os._exit(1)

    def _check_reach(self) -> None:
        """Files that the host keeps from the bot's user are no fault of the bot."""
        user = self._order.user
        for path in self._readable():
            try:
                os.stat(os.path.join(path, ".") if os.path.isdir(path) else path)
            except PermissionError:
                who = f"the user {user.name}" if user else "a bot, which has none of root's powers"
                raise OSError(f"{path} is out of reach of {who}; move it or open it up") from None
            except OSError:
                if path == self._order.folder:
                    raise

    def _await_report(self, line: socket.socket) -> bool:
        while True:
            data, extras, _, _ = line.recvmsg(1, 256, socket.MSG_CMSG_CLOEXEC)
            for _, kind, packed in extras:
                (number,) = struct.unpack_from("i", packed)
                if kind == socket.SCM_CREDENTIALS:
                    self.pid = number
                else:
                    self._cleanup.callback(os.close, number)
                    self.gate = Gate(number, self.child, self._writable, self._port)
            if data != b".":
                return data == b"\n"

    def _finish_sandbox(self) -> None:
        self.group = os.getpgid(self.pid)
        if self._order.tier != "bwrap" or not self.watch:
            return
        self.watch.tmpfs = os.open(f"/proc/{self.pid}/root{bubblewrap.SCRATCH}", os.O_PATH)
        self._cleanup.callback(os.close, self.watch.tmpfs)
        if self._port:
            self._listen(bubblewrap.socket_beside(self.pid), self._port)


def _spawn(argv: list[str], descriptors: list[int]) -> int:
    """Starts bubblewrap without a fork of Python, which would cost several milliseconds."""
    if os.getuid() == 0:
        bubblewrap.protect_devices()
    spare = max(*descriptors, len(descriptors)) + 1
    moves: list[tuple[int, ...]] = []
    for target, descriptor in enumerate(descriptors):
        moves.append((os.POSIX_SPAWN_DUP2, descriptor, spare + target))
    for target in range(len(descriptors)):
        moves.append((os.POSIX_SPAWN_DUP2, spare + target, target))
        moves.append((os.POSIX_SPAWN_CLOSE, spare + target))
    # A group is enough, as bubblewrap starts a session itself. Conda's Python cannot ask for one.
    return os.posix_spawn(
        argv[0], argv, {}, file_actions=moves, setpgroup=0, setsigdef=_IGNORED_BY_PYTHON
    )
