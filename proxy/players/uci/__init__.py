"""Chess engines as players: the board dialect on one side, and UCI on the other."""

from referee.proxy.players.uci.player import launch_engine

__all__ = ["launch_engine"]
