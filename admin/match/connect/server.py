"""The caller's end of a connection to `referee serve`."""

import socket
from contextlib import suppress
from typing import NamedTuple

from lxml import etree

from referee.engine.files.errors import InputError, excerpt
from referee.engine.files.xml_node import TooDeep
from referee.proxy.players.lobby import CLOSING
from referee.proxy.protocol.description import DESCRIBE, Description
from referee.proxy.protocol.framing import parse_message
from referee.proxy.protocol.message import Message, Misfit, element

_SECONDS_TO_ANSWER = 30.0  # For what a server answers at once.
_LONGEST_LINE = 16 * 1024 * 1024


class ServerGone(Exception):
    """It cannot be reached, or has hung up."""


class Address(NamedTuple):
    host: str
    port: int
    token: str | None = None

    def __str__(self) -> str:
        return f"{excerpt(self.host)}:{self.port}"


class Server:
    def __init__(self, address: Address) -> None:
        self._address = address
        try:
            self._socket = socket.create_connection(address[:2], _SECONDS_TO_ANSWER)
        except (OSError, UnicodeError) as error:
            raise ServerGone(getattr(error, "strerror", None) or error) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._lines = self._socket.makefile("rb")

    def describe(self) -> Description:
        answer = self._open(DESCRIBE, {}, "GAME")
        try:
            return Description.read(answer.node)
        except Misfit:
            raise self.not_a_referee(answer.raw) from None

    def register(self, attributes: dict[str, str]) -> None:
        self._open("REGISTER", attributes, "TRUE")
        self._socket.settimeout(None)  # A contest may start hours from now.

    def say(self, data: bytes) -> None:
        with suppress(OSError):  # Its verdict may still be there to read.
            self._socket.sendall(data + b"\n")

    def say_no_more(self) -> None:
        with suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def hear(self) -> Message:
        try:
            line = self._lines.readline(_LONGEST_LINE)
        except OSError as error:
            raise ServerGone(error.strerror or error) from None
        if not line.endswith(b"\n") and len(line) < _LONGEST_LINE:
            raise ServerGone("it hung up")
        try:
            return parse_message(line.rstrip())
        except (etree.XMLSyntaxError, TooDeep):
            raise self.not_a_referee(line) from None

    def close(self) -> None:
        self._lines.close()
        self._socket.close()

    def not_a_referee(self, said: bytes) -> InputError:
        return InputError(
            f"{self._address} is not a `referee serve`: it said '{excerpt(said.strip())}';"
            " check --host and --port"
        )

    def _open(self, tag: str, attributes: dict[str, str], wanted: str) -> Message:
        self.say(element(tag, **attributes, token=self._address.token).encode())
        answer = self.hear()
        if answer.node.tag == wanted:
            return answer
        if answer.node.tag != "FALSE":
            raise self.not_a_referee(answer.raw)
        why = answer.node.attributes.get("msg", "")
        if why == CLOSING:
            raise ServerGone(why)
        if "token" in why:
            why = "it needs your own token, as --token or REFEREE_TOKEN"
        elif DESCRIBE in why:
            why = "it runs an older Referee; start the bot by hand, with REFEREE_PORT set"
        raise InputError(f"{self._address} refused the bot: {excerpt(why, 300)}")
