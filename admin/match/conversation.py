"""Carries one exchange between the admin and a player."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.foul import Foul
from referee.proxy.players.channel import Timing
from referee.proxy.players.player import Player
from referee.proxy.protocol.exchange import REGISTER, Exchange
from referee.proxy.protocol.rules import STARTUP_TIMEOUT, TIMEOUT


class Conversation(NamedTuple):
    lines: Sequence[str | bytes]  # The admin's are text and the player's bytes, in order.
    foul: Foul | None
    cut_off: bool  # The foul came in place of a message: silence, a hang-up or rubbish.
    timing: Timing

    def said(self) -> list[bytes]:
        return [line for line in self.lines if isinstance(line, bytes)]


def converse(player: Player, exchange: Exchange, seconds: float | None) -> Conversation:
    """`seconds` is None if the player's clock is already running."""
    lines: list[str | bytes] = []
    foul, listening = None, False
    if seconds is not None:
        player.start_clock(seconds)
    try:
        line = exchange.prompt
        while True:
            if line is not None:
                player.send(line)
                lines.append(line)
            if exchange.done:
                break
            listening = True
            message = player.receive()
            listening = False
            lines.append(message.raw)
            line = exchange.receive(message)
    except Foul as raised:
        foul = raised
        if exchange.moment == REGISTER and foul.rule == TIMEOUT.name:
            foul = STARTUP_TIMEOUT.broken(f"No REGISTER came. {foul.message}", foul.evidence)
    return Conversation(lines, foul, listening, player.stop_clock())
