"""The referee's end of a function bot: it words the fouls, and checks that they are the bot's."""

import re
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from referee.engine.files.errors import RefereeError, excerpt, printable
from referee.engine.files.xml_node import Node
from referee.engine.foul import Foul
from referee.proxy.bot import Bot, Debugging
from referee.proxy.players.channel import Channel
from referee.proxy.players.function.terms import CONTROL, IN_THE_RULES, VERDICT
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.protocol.message import Message, element
from referee.proxy.protocol.outbound import News, Outbound
from referee.proxy.protocol.rules import BAD_SHAPE, CRASHED, DID_NOT_START, OUT_OF_MEMORY, TIMEOUT

_SECONDS_TO_FOLLOW = 60.0
_VERDICT = re.compile(rf"(?s)[^\n]*?( If it tried[^\n]*)?\n(.*)^{VERDICT} ([\w-]+): ([^\n]*)", re.M)
_ABOUT_THE_WIRE = re.compile(r" (0 bytes arrived|It had not connected|If the answer was)[^.]*\.")
_MEANINGFUL = ("text", "no", "name", "tag")

Start = Callable[[Bot], Channel]


def launch_function(bot: Bot, startup: float, start: Start) -> ProxyPlayer:
    return ProxyPlayer(bot.name, start(bot)) if bot.failure else FunctionPlayer(bot, startup, start)


class FunctionPlayer(ProxyPlayer):
    """The driver shares a process with the student's code, so nothing that it says clears a bot."""

    def __init__(self, bot: Bot, startup: float, start: Start) -> None:
        super().__init__(bot.name, start(bot))
        self._bot, self._startup, self._start = bot, startup, start
        self._lines: list[Outbound | Node] = []  # All that was sent each way, for the control.
        self._prompt: Outbound | None = None
        self._has_driver = True

    def send(self, message: Outbound) -> None:
        self._lines.append(message)
        super().send(message)

    def ask(self, prompt: Outbound, seconds: float) -> None:
        self._lines.append(prompt)
        self._prompt = prompt
        by = (
            "cpu"
            if self._bot.debugging.at_terminal
            else "wall"
            if self.judged_elsewhere
            else "fair"
        )
        super().ask(_WithClock(prompt, News("clock", {"time": seconds, "by": by})), seconds)

    def receive(self) -> Message:
        try:
            message = super().receive()
        except Foul as foul:
            raise self._judged(foul) from None
        if problem := message.node.attributes.get("msg"):
            raise BAD_SHAPE.broken(excerpt(problem, 500), element(message.node.tag).encode())
        if self._prompt:
            self._lines.append(message.node)
        else:  # If the student's code has registered by itself, the control can show nothing.
            wishes = {key: text for key, text in message.node.attributes.items() if key != "name"}
            self._has_driver = wishes == {"events": "true"}
        return message

    def _judged(self, foul: Foul) -> Foul:
        verdict = _VERDICT.fullmatch(foul.message) if foul.rule == CRASHED.name else None
        is_late_start = foul.rule == TIMEOUT.name and not self._prompt
        if self._has_driver and (is_late_start or foul.rule in (CRASHED.name, OUT_OF_MEMORY.name)):
            self._run_control(search=bool(verdict and verdict[3] == IN_THE_RULES))
        if foul.rule == TIMEOUT.name:
            return TIMEOUT.broken(_late(foul.message, is_late_start))
        if not verdict:
            return foul
        advice, output, rule, sentence = verdict.groups("")
        output = output.rstrip() if output.strip().count("\n") else ""
        message = f"{printable(sentence)}{advice}\n{output}".rstrip()
        return (DID_NOT_START if rule == DID_NOT_START.name else CRASHED).broken(message)

    def _run_control(self, search: bool) -> None:
        """Raises `RefereeError` if the same messages fail a driver that has no student's code."""
        command = self._bot.command
        # Cold, or it could start within limits that the bot's own cold start could not meet.
        command = command._replace(env=(*command.env, (CONTROL, "1")), warm=None)
        bot = self._bot._replace(command=command, debugging=Debugging())
        lines = [
            element("SAID", _plain(line)) if isinstance(line, Node) else line.xml()
            for line in self._lines
        ]
        decision = bool(self._prompt and self._prompt.xml().startswith("<TURN"))
        lines.append(element("CHECK", decision=decision, search=search))
        with closing(channel := self._start(bot)):
            control = ProxyPlayer(self.name, channel)
            try:
                control.start_clock(self._startup)
                control.receive()
                control.stop_clock()
                control.start_clock(_SECONDS_TO_FOLLOW)
                channel.send("".join(f"{line}\n" for line in lines).encode())
                control.receive()
            except Foul as foul:
                raise RefereeError(
                    f"'{self.name}' failed, but so do the driver of function bots and the rules, "
                    f"without the bot's own code ({foul.rule}): {foul.message}"
                ) from None


def _late(message: str, is_starting: bool) -> str:
    """The advice that a program gets about its connection means nothing to a function's author."""
    account, newline, rest = message.partition("\n")
    account = _ABOUT_THE_WIRE.sub("", account)
    advice = (
        "Importing the bot's files, and making its class, count as start-up."
        if is_starting
        else "A search can stop when turn.time_left() reaches 0."
    )
    return f"{account} {advice}{newline}{rest}"


def _plain(node: Node) -> str:
    """Only what counts, so that no spelling of a message can fail the control."""
    given = {key: node.attributes[key].strip() for key in _MEANINGFUL if key in node.attributes}
    return element(node.tag, "".join(map(_plain, node.children)), **given)


class _WithClock(NamedTuple):
    """A question, after an event that tells the driver its time and how that is measured."""

    prompt: Outbound
    clock: News

    def xml(self) -> str:
        return f"{self.clock.xml()}\n{self.prompt.xml()}"
