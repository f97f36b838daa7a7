"""Channels: bytes to and from a bot, over a socket or a pair of pipes."""
