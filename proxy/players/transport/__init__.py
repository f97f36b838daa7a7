"""Channels: bytes to and from a bot, over a socket or a pair of pipes."""

from referee.proxy.players.transport.remote import SocketChannel

__all__ = ["SocketChannel"]
