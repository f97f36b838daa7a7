"""The driver's process: it loads the rules and the student's code, and then plays."""

import os
import random
import sys
from contextlib import suppress
from typing import Any, NoReturn

from referee.engine.files.xml_node import Node
from referee.engine.foul import Foul, Kind
from referee.proxy.lookahead import Lookahead, start_lookahead
from referee.proxy.players.function import tracebacks
from referee.proxy.players.function.finding import Function, find_function
from referee.proxy.players.function.importing import import_entry
from referee.proxy.players.function.returns import NoMove, move_text
from referee.proxy.players.function.seeding import seed_libraries
from referee.proxy.players.function.terms import CONTROL, IN_THE_RULES, VERDICT, Entry, Mistake
from referee.proxy.players.function.turn import TurnMaker
from referee.proxy.players.function.wire import MatchOver, Wire, parse
from referee.proxy.protocol.message import TRUE, element
from referee.proxy.protocol.rules import CRASHED, DID_NOT_START

_NEED_ASSENT = ("START", "SQUADRON", "INFORM")
_LAST_OF_A_TURN = ("MOVE", "RET", "END")


def main(argument: str) -> NoReturn:
    entry, top = Entry.read(argument), os.getcwd()
    seed, driver = os.environ.get("REFEREE_BOT_SEED"), None
    try:
        if seed:
            seed_libraries(int(seed))
        lookahead = start_lookahead(random.Random(seed and f"look-ahead {seed}"))
        if CONTROL in os.environ:
            from referee.proxy.players.function.control import follow

            follow(Wire(), lookahead)
        else:
            turns = TurnMaker(random.Random(seed))
            random.seed(seed and f"module {seed}")
            name, function = find_function(import_entry(entry, top), entry)
            driver = Driver(Wire(), lookahead, turns, name, function)
            driver.play()
    except MatchOver:
        pass
    except Mistake as mistake:
        _fail(DID_NOT_START.name, str(mistake))
    except BaseException as error:
        report = tracebacks.report(error, top)
        rule = DID_NOT_START if isinstance(error, SyntaxError) and not driver else CRASHED
        _fail(IN_THE_RULES if report.is_ours else rule.name, report.sentence, report.traceback)
    _exit(0)


class Driver:
    def __init__(
        self,
        wire: Wire,
        lookahead: Lookahead,
        turns: TurnMaker,
        name: str,
        function: Function,
    ) -> None:
        self._wire, self._lookahead, self._turns = wire, lookahead, turns
        self._name, self._function = name, function

    def play(self) -> None:
        name = os.environ.get("REFEREE_TOKEN") or "python"
        self._wire.say(element("REGISTER", name=name, events="true"))
        while True:
            message = self._hear()
            if message.tag == "TURN":
                while self._say(self._decide(message)).tag not in _LAST_OF_A_TURN:
                    while self._hear().tag == "EVENT":  # Until the card drawn, or OKAY.
                        pass
            elif message.tag in _NEED_ASSENT:
                self._say(TRUE)

    def _decide(self, request: Node) -> str:
        """A turn of Squadron Scramble has several decisions. Any other has one."""
        lookahead, is_board = self._lookahead, "position" in request.attributes
        state: Any = lookahead.state()
        moves = request.attributes["moves"].split() if is_board else list(state.moves())
        value = self._function(state, self._turns.make(request, moves, lookahead))
        try:
            move = move_text(value, moves)
            return element("MOVE", text=move) if is_board else self._squadron_message(move)
        except NoMove as problem:
            # Without its text or its cards it is a foul for any admin, and ours quotes `msg`.
            self._wire.say(element("MOVE" if is_board else "RET", msg=f"{self._name} {problem}"))
            while True:
                self._wire.hear()

    def _squadron_message(self, move: str) -> str:
        try:
            return self._lookahead.message(move)
        except Foul as foul:
            raise NoMove(f"returned text that is not a move: {foul.message}") from None

    def _hear(self) -> Node:
        message = self._wire.hear()
        self._turns.hear(message)
        self._lookahead.hear(message)
        return message

    def _say(self, message: str) -> Node:
        """Notes it first: work after an answer would be held over to the next turn."""
        node = parse(message)
        try:
            self._lookahead.said(node)
        except Exception:  # The move may be illegal, and then that is the foul to call.
            self._wire.say(message)
            while self._wire.hear().tag in ("EVENT", *Kind):
                pass
            raise
        self._wire.say(message)
        return node


def _fail(rule: str, sentence: str, traceback: str = "") -> NoReturn:
    """Straight to the descriptor, since the student may have replaced `sys.stderr`."""
    _flush()
    os.write(2, f"{traceback or os.linesep}{VERDICT} {rule}: {sentence}\n".encode(errors="replace"))
    _exit(1)


def _exit(status: int) -> NoReturn:
    """Without waiting for the student's threads."""
    _flush()
    os._exit(status)


def _flush() -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):
            stream.flush()
