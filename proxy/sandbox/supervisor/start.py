"""Starts a program inside its tier.

The last step inside the sandbox is a line of shell that reports in, waits for the supervisor's
answer, and only then becomes the program. So whatever goes wrong before that report is the host's
fault, and nothing that a bot does can pass for it.
"""

import contextlib
import fcntl
import os
import signal
import socket
import struct
from collections.abc import Sequence
from typing import NoReturn

from referee.proxy.sandbox import system_files
from referee.proxy.sandbox.isolation import bubblewrap, landlock, seccomp, syscalls
from referee.proxy.sandbox.isolation.syscall_broker import SyscallBroker
from referee.proxy.sandbox.messages import HOST, LaunchSpec
from referee.proxy.sandbox.supervisor import folders, forked_python
from referee.proxy.sandbox.supervisor.limits import LimitMonitor, file_cap, set_kernel_limits

SHELL_NAME = "referee-launch"  # What the shell calls itself when it cannot start the program.

# The program's stdin and stdout travel as 3 and 4. As 0 and 1, bubblewrap would hold them open.
_LAST_STEP = 'echo >&5 && read -r _ <&5 && exec "$@" <&3 >&4 3<&- 4<&- 5<&-'
_FILTER = 6
_IGNORED_BY_PYTHON = (signal.SIGPIPE, signal.SIGXFSZ)
_SETUP_SECONDS = 60


class ConfinedProgram:
    """Everything that must be undone when it ends is put on `cleanup`."""

    def __init__(self, spec: LaunchSpec, cleanup: contextlib.ExitStack) -> None:
        if spec.folder and not os.path.lexists(spec.folder):
            raise OSError(f"{spec.folder} is gone; run this again, which rebuilds the cache")
        self.child = self.pid = self.group = 0
        self.listener: socket.socket | None = None
        self.broker: SyscallBroker | None = None
        self._spec, self._cleanup = spec, cleanup
        self._landlock = landlock.version() if spec.tier == "landlock" else 0
        self._readable = [*spec.readable, spec.folder] if spec.folder else spec.readable
        self._writable = self._lend_folder()
        self._scratch = self._make_scratch()
        self._port = self._reserve_port()
        self.monitor = spec.limits and LimitMonitor(spec, spec.limits, self._writable)

    def start(self, pipes: Sequence[int], stderr: int) -> bool:
        """False if the sandbox could not be set up. The reason is then on `stderr`."""
        spec = self._spec
        with contextlib.ExitStack() as stack:
            ours, theirs = map(stack.enter_context, socket.socketpair())
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            ours.settimeout(_SETUP_SECONDS)
            nothing = stack.enter_context(open(os.devnull, "rb", buffering=0)).fileno()
            stdin, stdout = pipes or (nothing, stderr)
            if spec.user:
                for pipe in (*pipes, stderr):
                    os.fchown(pipe, spec.user.uid, spec.user.gid)  # So /dev/stderr opens.
            descriptors = [nothing, stderr, stderr, stdin, stdout, theirs.fileno()]
            argv, env = self._command(descriptors, stack)
            supervisor = os.getpid()
            if spec.is_spawned():
                self.child = _spawn(argv, descriptors)
            elif child := os.fork():
                self.child = child
            else:
                self._become(argv, env, descriptors, supervisor)
            theirs.close()
            if not self._await_report(ours):
                return False
            if spec.is_spawned():
                set_kernel_limits(self.pid, spec)
            self._finish_sandbox()
            ours.send(b"\n")
        return True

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
        folder = os.path.realpath(spec.folder) if spec.folder else bubblewrap.SCRATCH
        size = file_cap(spec.limits)
        words = bubblewrap.arguments(self._readable, self._writable, folder, env, size, _FILTER)
        # The program's environment must not act on bubblewrap itself, outside the sandbox.
        return [spec.bwrap, *words, *argv], {}

    def _become(
        self, argv: list[str], env: dict[str, str], descriptors: list[int], supervisor: int
    ) -> NoReturn:
        """In the child: confines itself, then execs."""
        spec = self._spec
        try:
            signal.set_wakeup_fd(-1)
            for number in (*_IGNORED_BY_PYTHON, signal.SIGTERM, signal.SIGINT):
                signal.signal(number, signal.SIG_DFL)
            spare = [fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 10) for fd in descriptors]
            for target, descriptor in enumerate(spare):
                os.dup2(descriptor, target)
            os.setsid()
            set_kernel_limits(os.getpid(), spec)
            if spec.user:
                os.setgroups([])
                os.setgid(spec.user.gid)
                os.setuid(spec.user.uid)
                syscalls.prctl(syscalls.PR_SET_NO_NEW_PRIVS, 1)
            if spec.tier == "landlock":
                broker = landlock.confine(
                    self._landlock, self._readable, self._writable, self._port
                )
                socket.send_fds(socket.socket(fileno=os.dup(5)), [b"."], [broker])
            self._check_reach()
            if spec.tier != "bwrap":
                os.chdir(spec.folder or self._scratch or "/")
            syscalls.prctl(syscalls.PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() == supervisor:
                if spec.preload:
                    forked_python.run(argv, env)
                os.execve(argv[0], argv, env)
        except BaseException as error:
            os.write(2, str(error).encode(errors="replace"))
        finally:
            os._exit(1)

    def _check_reach(self) -> None:
        """Files that the host keeps from the bot's user are no fault of the bot."""
        user = self._spec.user
        for path in self._readable:
            try:
                os.stat(os.path.join(path, ".") if os.path.isdir(path) else path)
            except PermissionError:
                who = f"the user {user.name}" if user else "a bot, which has none of root's powers"
                raise OSError(f"{path} is out of reach of {who}; move it or open it up") from None
            except OSError:
                if path == self._spec.folder:
                    raise

    def _await_report(self, connection: socket.socket) -> bool:
        while True:
            data, extras, _, _ = connection.recvmsg(1, 256, socket.MSG_CMSG_CLOEXEC)
            for _, kind, packed in extras:
                (number,) = struct.unpack_from("i", packed)
                if kind == socket.SCM_CREDENTIALS:
                    self.pid = number
                else:
                    self._cleanup.callback(os.close, number)
                    self.broker = SyscallBroker(number, self.child, self._writable, self._port)
            if data != b".":
                return data == b"\n"

    def _finish_sandbox(self) -> None:
        self.group = os.getpgid(self.pid)
        if self._spec.tier != "bwrap" or not self.monitor:
            return
        self.monitor.tmpfs = os.open(f"/proc/{self.pid}/root{bubblewrap.SCRATCH}", os.O_PATH)
        self._cleanup.callback(os.close, self.monitor.tmpfs)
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
