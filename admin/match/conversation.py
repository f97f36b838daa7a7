"""Carries one exchange between the admin and a player."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.engine.foul import Foul
from referee.proxy.clock.fair import Timing
from referee.proxy.players.player import Player
from referee.proxy.protocol.exchange import REGISTER, Exchange
from referee.proxy.protocol.outbound import Outbound
from referee.proxy.protocol.rules import STARTUP_TIMEOUT, TIMEOUT


class Conversation(NamedTuple):
    lines: Sequence[Outbound | bytes]  # The admin's messages and the player's bytes, in order.
    said: Sequence[bytes]  # The player's alone.
    foul: Foul | None
    cut_off: bool  # The foul came in place of a message: silence, a hang-up or rubbish.
    timing: Timing


def converse(player: Player, exchange: Exchange, seconds: float | None) -> Conversation:
    """`seconds` is None if the player's clock is already running, and it speaks first."""
    lines: list[Outbound | bytes] = []
    said: list[bytes] = []
    foul, listening = None, False
    if seconds is not None:
        if exchange.prompt is None:
            player.start_clock(seconds)
        else:
            player.ask(exchange.prompt, seconds)
            lines.append(exchange.prompt)
    try:
        while not exchange.done:
            listening = True
            message = player.receive()
            listening = False
            lines.append(message.raw)
            said.append(message.raw)
            if (reply := exchange.receive(message)) is not None:
                player.send(reply)
                lines.append(reply)
    except Foul as raised:
        foul = raised
        if exchange.moment == REGISTER and foul.rule == TIMEOUT.name:
            foul = STARTUP_TIMEOUT.broken(f"No REGISTER came. {foul.message}", foul.evidence)
    return Conversation(lines, said, foul, listening, player.stop_clock())
