"""What the referee and a supervisor tell each other, and how it travels."""

import pickle
import socket
from collections.abc import Sequence
from typing import Literal, NamedTuple

from referee.proxy.bot import Limits, Tier

HOST = "127.0.0.1"
LONGEST_COMMAND = 100_000  # Bytes of arguments and environment together.
_LONGEST_MESSAGE = 200_000


class User(NamedTuple):
    name: str
    uid: int
    gid: int


class Order(NamedTuple):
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

    def is_spawned(self) -> bool:
        """Whether bubblewrap does all the confining. Such orders have supervisors of their own."""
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


class Family(NamedTuple):
    pids: tuple[int, ...]


class Restless(NamedTuple):
    """The program burns CPU time when it is not asked, and is being paused."""


class Breach(NamedTuple):
    rule: str
    phrase: str  # Completes "The bot …".


class Ended(NamedTuple):
    """Nothing of the program is left."""

    status: int | None  # None if it had to be killed. Negative for a signal.
    breach: Breach | None
    output: str


class Failed(NamedTuple):
    """The host or the sandbox failed, and the supervisor is leaving."""

    reason: str


Message = Order | Stop | Started | Family | Restless | Ended | Failed


def send(line: socket.socket, message: Message, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(line, [pickle.dumps(message)], descriptors)


def receive(line: socket.socket) -> tuple[Message | None, list[int]]:
    """None when the other end has gone. No bot holds either end, so unpickling is safe."""
    try:
        data, extras, _, _ = line.recvmsg(
            _LONGEST_MESSAGE, socket.CMSG_SPACE(8), socket.MSG_CMSG_CLOEXEC
        )
    except ConnectionError:
        return None, []
    descriptors = [number for _, _, packed in extras for number in memoryview(packed).cast("i")]
    return pickle.loads(data) if data else None, descriptors
