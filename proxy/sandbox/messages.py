"""What the referee and a supervisor tell each other, and how it travels."""

import errno
import math
import mmap
import pickle
import socket
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.engine.foul import Rule
from referee.proxy.bot import Limits, Tier

HOST = "127.0.0.1"
LONGEST_COMMAND = 100_000  # Bytes of arguments and environment together.
_LONGEST_MESSAGE = 200_000
_OUTPUT_EDGE = 32 * 1024  # Bytes of output saved from the start, and as many from the end.
_TOTAL, _SINCE, _UNHEARD, _HELD = range(4)  # The cells of `AskedTime`.


class User(NamedTuple):
    name: str
    uid: int
    gid: int


class LaunchSpec(NamedTuple):
    """Start this program. For stdio, its stdin and stdout come with the message."""

    argv: tuple[str, ...]
    env: dict[str, str]
    folder: str | None
    readable: tuple[str, ...]
    connect: Literal["stdio", "tcp"] | None  # None for a build, which may write to its folder.
    tier: Tier
    limits: Limits | None  # None for a trusted program, which gets no scratch folder either.
    user: User | None
    temporary: str  # Where to make a scratch folder.
    bwrap: str  # The path of bubblewrap.
    cores: frozenset[int] = frozenset()
    preload: tuple[str, ...] = ()  # If there are any, see supervisor/forked_python.py.

    def is_spawned(self) -> bool:
        """Whether bubblewrap does all the confining. Those get supervisors of their own."""
        return self.tier == "bwrap" and not self.user

    def filled(self, scratch: str | None, port: int | None) -> tuple[list[str], dict[str, str]]:
        """Its arguments and environment, now that its scratch folder and port are known."""
        argv, env = list(self.argv), self.env
        if scratch:
            argv = [word.replace("{scratch}", scratch) for word in argv]
            env = {name: value.replace("{scratch}", scratch) for name, value in env.items()}
            env = dict.fromkeys(("HOME", "TMPDIR", "TEMP", "TMP"), scratch) | env
        if port:
            argv = [word.replace("{host}", HOST).replace("{port}", str(port)) for word in argv]
            env = env | {"REFEREE_HOST": HOST, "REFEREE_PORT": str(port)}
        return argv, env


class Stop(NamedTuple):
    grace: float  # Seconds in which it may end by itself.


class Started(NamedTuple):
    """For TCP, the listening socket comes with the message."""

    pid: int
    group: int
    time: float  # By the monotonic clock, which all processes share.


class Processes(NamedTuple):
    """All that the program now runs."""

    pids: tuple[int, ...]


class Paused(NamedTuple):
    """The program burns CPU time when it is not asked, and is being paused."""


class Breach(NamedTuple):
    rule: Rule
    phrase: str  # Completes "The bot …".


class Ended(NamedTuple):
    """Nothing of the program is left."""

    status: int | None  # None if it had to be killed. Negative for a signal.
    breach: Breach | None
    output: str


class CappedOutput:
    """Gathers `Ended.output`: a program's stderr, with the middle cut out if it is long."""

    def __init__(self) -> None:
        self._head, self._tail, self._cut = b"", b"", 0

    def add(self, data: bytes) -> None:
        room = _OUTPUT_EDGE - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        self._cut += max(0, len(tail) - _OUTPUT_EDGE)
        self._tail = tail[-_OUTPUT_EDGE:]

    def text(self) -> str:
        mark = f"\n[… {self._cut:,} bytes cut …]\n".encode() if self._cut else b""
        return (self._head + mark + self._tail).decode(errors="replace")


class Failed(NamedTuple):
    """The host or the sandbox failed, and the supervisor is leaving."""

    reason: str


Message = LaunchSpec | Stop | Started | Processes | Paused | Ended | Failed


def send(connection: socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(connection, [pickle.dumps(message)], descriptors)


def receive(connection: socket.socket) -> tuple[Message | None, list[int]]:
    """None when the other end has gone. No bot holds either end, so unpickling is safe."""
    try:
        data, extras, flags, _ = connection.recvmsg(
            _LONGEST_MESSAGE, socket.CMSG_SPACE(8), socket.MSG_CMSG_CLOEXEC
        )
    except ConnectionError:
        return None, []
    if flags & socket.MSG_CTRUNC:  # The bot would be left with no connection.
        raise OSError(errno.EMFILE, "Too many open files")
    descriptors = [number for _, _, packed in extras for number in memoryview(packed).cast("i")]
    return pickle.loads(data) if data else None, descriptors


class AskedTime:
    """How long a bot has been asked for answers.

    It is in shared memory: the referee writes it on every turn, which is too often for a message.
    """

    SIZE = 32

    def __init__(self, descriptor: int) -> None:
        self._cells = memoryview(mmap.mmap(descriptor, self.SIZE)).cast("d")

    def begin(self) -> None:
        if not self._cells[_SINCE]:
            self._cells[_SINCE] = time.monotonic()

    def end(self) -> None:
        cells = self._cells
        if since := cells[_SINCE]:
            cells[_TOTAL] += time.monotonic() - since
            cells[_SINCE] = 0.0

    def is_asked(self) -> bool:
        return bool(self._cells[_SINCE])

    def seconds(self) -> float:
        since = self._cells[_SINCE]
        return self._cells[_TOTAL] + (time.monotonic() - since if since else 0.0)

    @property
    def unheard_limit(self) -> float:
        """The CPU time that it may use in all while the referee listens to other seats start."""
        return self._cells[_UNHEARD] or math.inf

    @unheard_limit.setter
    def unheard_limit(self, seconds: float) -> None:
        self._cells[_UNHEARD] = seconds

    @property
    def held_until(self) -> float:
        """When the supervisor last let go of it: a pause may run on into a turn."""
        return self._cells[_HELD]

    @held_until.setter
    def held_until(self, moment: float) -> None:
        self._cells[_HELD] = moment
