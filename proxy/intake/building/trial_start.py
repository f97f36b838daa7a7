"""Starts a program in the sandbox, to see whether it is a bot."""

import os
from contextlib import closing
from typing import NamedTuple

from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Tier
from referee.proxy.intake.building.runner import BUILD_LIMITS
from referee.proxy.intake.cache import cached, key_of, look_up
from referee.proxy.intake.rules import with_rules
from referee.proxy.players.channel import Channel
from referee.proxy.players.launch import launch
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.protocol.rules import TIMEOUT

_SECONDS = 30.0
_SECONDS_WITH_INPUT = 2.0  # After that its input ends, and so does a program that waits for a user.
_LONGEST_GREETING = 1024 * 1024


class Start(NamedTuple):
    registered: bool
    said: str = ""  # If not: why, and its stderr.
    still_running: bool = False


def try_start(bot: Bot, tier: Tier, most_seconds: float) -> Start:
    """A quick failure is never remembered, since the host may have been mended."""
    seconds = min(_SECONDS, most_seconds)
    key = key_of(bot.command, bot.connect, bot.speaks, tier, seconds)
    if entry := look_up("starts", key):
        return Start(False, entry.facts["said"], True) if entry.facts else Start(True)
    start = _start(bot, tier, seconds)
    start = start._replace(said=start.said.replace(f"{bot.command.folder}{os.sep}", ""))
    if start.registered or start.still_running:
        cached("starts", key, lambda folder: {"said": start.said} if start.said else {})
    return start


def _start(bot: Bot, tier: Tier, seconds: float) -> Start:
    bot = with_rules(bot, None)
    with closing(launch(bot, BUILD_LIMITS, tier, {"REFEREE_BOT_SEED": "0"})) as channel:
        player, heard = ProxyPlayer(bot.name, channel), bytearray()
        if bot.speaks == "uci":
            channel.send(b"uci\n")
        for allowed in (min(_SECONDS_WITH_INPUT, seconds), seconds):
            channel.start_clock(allowed)
            try:
                if _is_an_engine(channel, heard) if bot.speaks == "uci" else _registers(player):
                    return Start(True)
                return Start(False, f"It does not begin as a bot does.\n{channel.close()}")
            except Foul as foul:
                if foul.rule != TIMEOUT.name:
                    return Start(False, f"{foul.message}\n{channel.close()}")
            channel.stop_clock()
            channel.end_input()
        return Start(False, f"It was still running after {seconds:g} s.\n{channel.close()}", True)


def _registers(player: ProxyPlayer) -> bool:
    return player.receive().node.tag == "REGISTER"


def _is_an_engine(channel: Channel, heard: bytearray) -> bool:
    while b"uciok" not in heard and len(heard) < _LONGEST_GREETING:
        heard += channel.read()
    return b"uciok" in heard
