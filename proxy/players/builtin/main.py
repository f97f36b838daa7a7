"""The process of a built-in bot."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from random import Random

from referee.engine.files.xml_file import Node
from referee.proxy.players.builtin import game_from_environment
from referee.proxy.protocol import dialects
from referee.proxy.protocol.client import BuiltinBot, Connection
from referee.proxy.protocol.message import element

_BROKEN_XML = "<RET><LIST></RET>"  # In any dialect.


def main(kind: str) -> None:
    dialect, briefing = game_from_environment()
    make_bot = import_module(f"{dialects.__name__}.{dialect}.bot").make_bot
    bot: BuiltinBot = make_bot(briefing, kind, Random(os.environ.get("REFEREE_BOT_SEED")))
    with suppress(EOFError, ConnectionError):
        admin = Connection()
        admin.say(element("REGISTER", name=kind))
        while True:
            message = admin.hear()
            if message.tag != "TURN":
                bot.notice(admin, message)
            elif kind in ("random", "greedy"):
                bot.play(admin, message)
            else:
                _offend(kind, bot, admin, message)
    os._exit(0)  # Nothing is left to tidy, and the referee is waiting.


def _offend(kind: str, bot: BuiltinBot, admin: Connection, turn: Node) -> None:
    """From the first turn on, since a test case has only one. The sleeper does nothing."""
    if kind == "cheater":
        bot.cheat(admin, turn)
    elif kind == "garbler":
        admin.say(_BROKEN_XML)
    elif kind == "hasty":
        admin.say(element("REGISTER", name=kind))
    elif kind == "crasher":
        print("crashing on purpose", file=sys.stderr, flush=True)
        os._exit(3)
