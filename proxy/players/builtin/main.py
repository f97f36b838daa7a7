"""The process of a built-in bot."""

import os
import sys
from contextlib import suppress
from random import Random
from typing import Protocol

from referee.engine.files.xml_file import Node
from referee.engine.games.squadron.cards import Deck
from referee.proxy.players.builtin import game_from_environment
from referee.proxy.players.builtin.line import Line
from referee.proxy.protocol.message import element


class Brain(Protocol):
    def notice(self, line: Line, message: Node) -> None: ...
    def play(self, line: Line, turn: Node) -> None: ...
    def cheat(self, line: Line, turn: Node) -> None: ...


def main(kind: str) -> None:
    brain = _brain(kind)
    with suppress(EOFError, ConnectionError):
        line = Line()
        line.say(element("REGISTER", name=kind))
        while True:
            message = line.hear()
            if message.tag != "TURN":
                brain.notice(line, message)
            elif kind in ("random", "greedy"):
                brain.play(line, message)
            else:
                _offend(kind, brain, line, message)
    os._exit(0)  # Nothing is left to tidy, and the referee is waiting.


def _brain(kind: str) -> Brain:
    told, chance = game_from_environment(), Random(os.environ.get("REFEREE_BOT_SEED"))
    if isinstance(told, Deck):
        from referee.proxy.players.builtin.squadron import SquadronBot

        return SquadronBot(told, kind == "greedy", chance)
    from referee.engine.board import BoardGame
    from referee.engine.registry import make_game
    from referee.proxy.players.builtin.board import BoardBot

    game = make_game(told) if kind in ("greedy", "cheater") else None
    return BoardBot(game if isinstance(game, BoardGame) else None, chance)


def _offend(kind: str, brain: Brain, line: Line, turn: Node) -> None:
    """From the first turn on, since a test case has only one. The sleeper does nothing."""
    if kind == "cheater":
        brain.cheat(line, turn)
    elif kind == "garbler":
        line.say("<RET><LIST></RET>")
    elif kind == "hasty":
        line.say(element("REGISTER", name=kind))
    elif kind == "crasher":
        print("crashing on purpose", file=sys.stderr, flush=True)
        os._exit(3)
