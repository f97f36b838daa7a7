"""What the referee and a supervisor tell each other, and how it travels."""

import codecs
import errno
import math
import mmap
import pickle
import socket
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.engine.foul import Rule
from referee.proxy.bot import Limits, Tier, WarmStart

HOST = "127.0.0.1"
LONGEST_COMMAND = 100_000  # Bytes of arguments and environment together.
LONGEST_MESSAGE = 200_000
_OUTPUT_EDGE = 32 * 1024  # Bytes of output saved from the start, and as many from the end.
LIVE_BYTES = 1024 * 1024  # Of output that is passed on as it comes.
_TOTAL, _SINCE, _UNHEARD, _HELD, _DRAINED = range(5)  # The cells of `AskedTime`.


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
    is_live: bool = False  # A last pipe comes with the message, for a copy of its output.
    warm: WarmStart | None = None
    is_installed: bool = False  # An engine that the operator named, which is counted less often.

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


class Weigh(NamedTuple):
    """It has started up, and may be kept. The same message says that it has been weighed."""


class Keep(NamedTuple):
    """Its match is over: stop it until `Resume`. The answer is `Kept`, or else `Ended`."""


class Resume(NamedTuple):
    cores: frozenset[int]


class Started(NamedTuple):
    """Its stderr comes with the message, to be measured. For TCP, the listening socket follows."""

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


class CappedOutput:
    """A program's stderr, with the middle cut out if it is long."""

    def __init__(self) -> None:
        self._head, self._tail, self._cut = b"", b"", 0

    def add(self, data: bytes) -> None:
        room = _OUTPUT_EDGE - len(self._head)
        self._head += data[:room]
        tail = self._tail + data[room:]
        self._cut += max(0, len(tail) - _OUTPUT_EDGE)
        self._tail = tail[-_OUTPUT_EDGE:]

    def size(self) -> int:
        """Of all that was added."""
        return len(self._head) + self._cut + len(self._tail)

    def text(self) -> str:
        return self.pieces(())[0]

    def pieces(self, ends: Sequence[int]) -> list[str]:
        """Its text, split where it had reached each of these sizes."""
        mark = f"\n[… {self._cut:,} bytes cut …]\n".encode() if self._cut else b""
        kept, head = self._head + mark + self._tail, len(self._head)
        stops = [end if end <= head else max(end - self._cut, head) + len(mark) for end in ends]
        decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        spans = zip([0, *stops], [*stops, None], strict=True)
        return [decode(kept[start:stop], stop is None) for start, stop in spans]


class Ended(NamedTuple):
    """Nothing of the program is left."""

    status: int | None  # None if it had to be killed. Negative for a signal.
    breach: Breach | None
    captured: CappedOutput

    @property
    def output(self) -> str:
        return self.captured.text()


class Kept(NamedTuple):
    memory: int
    is_steady: bool  # It holds exactly what it did when it was last weighed.
    captured: CappedOutput | None  # In the match that is over, if it wrote any.


class Failed(NamedTuple):
    """The host or the sandbox failed, and the supervisor is leaving."""

    reason: str


_Reuse = Weigh | Keep | Kept | Resume
Message = LaunchSpec | Stop | Started | Processes | Paused | Ended | Failed | _Reuse


def send(connection: socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(connection, [pickle.dumps(message)], descriptors)


def receive(connection: socket.socket) -> tuple[Message | None, list[int]]:
    """None when the other end has gone. No bot holds either end, so unpickling is safe."""
    try:
        data, extras, flags, _ = connection.recvmsg(
            LONGEST_MESSAGE, socket.CMSG_SPACE(12), socket.MSG_CMSG_CLOEXEC
        )
    except ConnectionError:
        return None, []
    if flags & socket.MSG_CTRUNC:  # The bot would be left with no connection.
        raise OSError(errno.EMFILE, "Too many open files")
    descriptors = [number for _, _, packed in extras for number in memoryview(packed).cast("i")]
    return pickle.loads(data) if data else None, descriptors


class AskedTime:
    """How long a bot has been asked for answers, and how much it has written to stderr.

    It is in shared memory: the referee uses it on every turn, which is too often for a message.
    """

    SIZE = 40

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

    @property
    def drained(self) -> float:
        """The bytes of stderr that the supervisor has read. Negative while it is reading."""
        return self._cells[_DRAINED]

    @drained.setter
    def drained(self, size: float) -> None:
        self._cells[_DRAINED] = size
