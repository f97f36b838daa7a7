"""Asks the seats of one step for their answers."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from typing import Any

from referee.admin.match.conversation import Conversation, converse
from referee.engine.files.xml_file import Node
from referee.proxy.clock.fair import Timing
from referee.proxy.players.player import Player
from referee.proxy.protocol.exchange import Exchange
from referee.proxy.protocol.message import Message

_WAKE = 0.25  # Windows delivers Ctrl-C only between waits.

Question = tuple[Player, Exchange, float]  # With the seconds that it may take.


def ask_all(questions: Sequence[Question]) -> list[tuple[Question, Conversation]]:
    """Remote bots and people are asked at once, and meanwhile launched bots one after another.

    The threads only listen. Every answer is judged here, so a game is never called from two.
    """
    if len(questions) == 1:
        player, exchange, seconds = questions[0]
        return [(questions[0], converse(player, exchange, seconds))]
    heard = {at: _listen(*each) for at, each in enumerate(questions) if each[0].asked_at_once}
    talks = {at: converse(*each) for at, each in enumerate(questions) if at not in heard}
    while wait(heard.values(), _WAKE).not_done:
        pass
    for at, future in heard.items():
        talks[at] = converse(future.result(), *questions[at][1:])
    return [(question, talks[at]) for at, question in enumerate(questions)]


class _OneMessage(Exchange):
    """Puts another exchange's question, and keeps the answer without judging it."""

    def __init__(self, question: Exchange) -> None:
        super().__init__(question.seat, question.grammar)
        self.moment, self.prompt = question.moment, question.prompt

    def receive(self, message: Message) -> None:
        self.message, self.done = message, True

    def accept(self, node: Node, content: Any) -> None:
        raise NotImplementedError


class _Heard(Player):
    """Gives an answer again that has already come."""

    def __init__(self, listener: _OneMessage, talk: Conversation) -> None:
        self._listener, self._talk = listener, talk

    def receive(self) -> Message:
        if self._talk.foul:
            raise self._talk.foul
        return self._listener.message

    def stop_clock(self) -> Timing:
        return self._talk.timing


def _listen(player: Player, exchange: Exchange, seconds: float) -> Future[_Heard]:
    """Not by an executor, whose threads would keep an interrupted command from ending."""
    future: Future[_Heard] = Future()

    def listen() -> None:
        listener = _OneMessage(exchange)
        try:
            future.set_result(_Heard(listener, converse(player, listener, seconds)))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=listen, daemon=True).start()
    return future
