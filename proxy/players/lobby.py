"""Where remote bots wait. A caller takes a seat only by registering, and holds nobody up."""

import hashlib
import os
import selectors
import socket
import time
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from referee.engine.files.errors import InputError
from referee.engine.files.xml_file import Node
from referee.engine.foul import Foul
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.players.transport.remote import SocketChannel
from referee.proxy.protocol.description import DESCRIBE, Description
from referee.proxy.protocol.exchange import COMMON_GRAMMAR, Registering
from referee.proxy.protocol.framing import MAX_BYTES, Framer
from referee.proxy.protocol.message import TRUE, Message, element
from referee.proxy.protocol.outbound import Outbound

NETWORK_MARGIN = 0.25  # Seconds added to a remote bot's every limit.
MAX_UNREGISTERED = 128
MAX_NAME = 64
CLOSING, REPLACED = "the server is closing", "you have connected again"
_NEEDS_TOKEN = 'register with your token: <REGISTER name="…" token="…"/>'

# Given a REGISTER element, says why the caller is refused, or None.
Admission = Callable[[Node], str | None]


@dataclass
class _Caller:
    socket: socket.socket
    address: str
    deadline: float
    framer: Framer = field(default_factory=Framer)
    hello: Message | None = None
    name: str = ""
    unsent: memoryview | None = None  # The rest of the description that it asked for.


class RemotePlayer(ProxyPlayer):
    """Its REGISTER was answered in the lobby, so the match hears a copy and answers nobody."""

    def __init__(self, caller: _Caller) -> None:
        super().__init__(caller.name, SocketChannel(caller.socket, NETWORK_MARGIN), caller.framer)
        self._hello, self._answered = caller.hello, False

    def receive(self) -> Message:
        hello, self._hello = self._hello, None
        return hello or super().receive()

    def send(self, message: Outbound) -> None:
        if self._answered:
            super().send(message)
        self._answered = True


class Lobby:
    """Not thread-safe: one thread polls it and takes players from it.

    With `tokens`, which maps each token to a name, a caller is whoever its token says.
    """

    def __init__(
        self,
        host: str,
        port: int,
        startup: float,
        admission: Admission,
        tokens: Mapping[str, str] | None = None,
        description: Description | None = None,
    ) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._listener = socket.create_server((host, port), family=family, backlog=256)
        except (OSError, OverflowError, UnicodeError) as error:
            number = getattr(error, "errno", None) or 0
            cause = os.strerror(number) if number > 0 else error
            problem = f"cannot listen on {host}:{port}: {cause}; choose another --host or --port"
            raise InputError(problem) from None
        self._listener.setblocking(False)
        self.port: int = self._listener.getsockname()[1]
        self._startup, self._admission = startup, admission
        self._description = f"{description.xml()}\n".encode() if description else b""
        self._owners = {_digest(token): name for token, name in (tokens or {}).items()}
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._listener, selectors.EVENT_READ)
        self._unregistered: list[_Caller] = []
        self._waiting: dict[str, _Caller] = {}

    def waiting(self) -> list[str]:
        """The names of those who have registered and are still there, oldest first."""
        return list(self._waiting)

    def take(self, name: str) -> RemotePlayer:
        caller = self._waiting.pop(name)
        self._selector.unregister(caller.socket)
        return RemotePlayer(caller)

    def poll(self, seconds: float) -> None:
        """Attends to whatever happens within `seconds`."""
        ready = [key.data for key, _ in self._selector.select(seconds)]
        for caller in sorted(filter(None, ready), key=lambda caller: not caller.hello):
            if caller.unsent:
                self._send_description(caller, caller.unsent)
            else:
                self._hear(caller)  # The seated first: one that has left frees its name.
        if None in ready:
            self._accept()
        while self._unregistered and self._unregistered[0].deadline < time.monotonic():
            self._drop(self._unregistered[0], "no REGISTER came in time")

    def close(self) -> None:
        for caller in [*self._unregistered, *self._waiting.values()]:
            self._drop(caller, CLOSING)
        self._selector.close()
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):  # The caller may be gone already.
            connection, address = self._listener.accept()
            connection.setblocking(False)
            caller = _Caller(connection, address[0], time.monotonic() + self._startup)
            self._selector.register(connection, selectors.EVENT_READ, caller)
            self._unregistered.append(caller)
        if len(self._unregistered) > MAX_UNREGISTERED:
            # From the busiest address, so that one machine cannot crowd out the others.
            crowd = Counter(caller.address for caller in self._unregistered)
            oldest = max(self._unregistered, key=lambda caller: crowd[caller.address])
            self._drop(oldest, "too many callers have not registered")

    def _hear(self, caller: _Caller) -> None:
        try:
            data = caller.socket.recv(MAX_BYTES)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        caller.framer.feed(data)
        if not data or len(caller.framer.unfinished()) > 2 * MAX_BYTES:
            self._drop(caller, "the connection ended, or too much was sent out of turn")
        elif not caller.hello:
            try:
                message = caller.framer.next()
                if message and message.node.tag == DESCRIBE and self._description:
                    self._describe(caller, message.node.attributes.get("token", ""))
                elif message:
                    self._register(caller, message)
            except Foul as foul:
                self._drop(caller, foul.message)

    def _describe(self, caller: _Caller, token: str) -> None:
        if self._owners and _digest(token) not in self._owners:
            self._drop(caller, _NEEDS_TOKEN)
        else:
            caller.unsent = memoryview(self._description)
            self._selector.modify(caller.socket, selectors.EVENT_WRITE, caller)

    def _send_description(self, caller: _Caller, unsent: memoryview) -> None:
        """A long rule file takes several sends."""
        try:
            caller.unsent = unsent[caller.socket.send(unsent) :]
        except OSError:
            caller.unsent = None
        if not caller.unsent:
            self._unregistered.remove(caller)
            self._selector.unregister(caller.socket)
            caller.socket.close()

    def _register(self, caller: _Caller, message: Message) -> None:
        exchange = Registering(0, COMMON_GRAMMAR)
        exchange.receive(message)
        name = exchange.registration.name.strip()
        if self._owners:
            # A bot that cannot send a token may give it as its name.
            token = message.node.attributes.get("token") or name
            name = self._owners.get(_digest(token), "")
            if name in self._waiting:  # Perhaps a connection that died without a word.
                self._drop(self._waiting[name], REPLACED)
        if self._owners and not name:
            self._drop(caller, _NEEDS_TOKEN)
        elif not self._owners and not (0 < len(name) <= MAX_NAME and name.isprintable()):
            self._drop(caller, f"a name is 1 to {MAX_NAME} printable characters")
        elif refusal := self._admission(message.node):
            self._drop(caller, refusal)
        elif name in self._waiting:
            self._drop(caller, "that name is taken")
        else:
            events, legal = exchange.registration.events, exchange.registration.legal
            flags = {"events": str(events).lower(), "legal": str(legal).lower()}
            # Written afresh, so that a token never reaches a log.
            caller.hello = Message(message.node, element("REGISTER", name=name, **flags).encode())
            caller.name = name
            self._unregistered.remove(caller)
            self._waiting[name] = caller
            with suppress(OSError):
                caller.socket.send(f"{TRUE}\n".encode())

    def _drop(self, caller: _Caller, why: str) -> None:
        if caller.hello:
            del self._waiting[caller.name]
        else:
            self._unregistered.remove(caller)
        self._selector.unregister(caller.socket)
        with suppress(OSError), caller.socket:
            caller.socket.send(
                f"{element('TEND' if caller.hello else 'FALSE', msg=why)}\n".encode()
            )


def _digest(token: str) -> bytes:
    """Looked up by digest, so that the time of a refusal tells nothing about a token."""
    return hashlib.sha256(token.strip().encode(errors="replace")).digest()
