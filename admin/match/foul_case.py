"""Writes a foul as a test case that gives the same verdict."""

import base64
import re
from collections.abc import Iterable, Iterator

from lxml import etree

from referee.admin.match.conversation import Conversation
from referee.engine.files.units import format_duration
from referee.engine.files.xml_file import PARSER
from referee.engine.game import Game
from referee.proxy.protocol.dialects.base import settings_xml
from referee.proxy.protocol.exchange import TURN, Exchange
from referee.proxy.protocol.message import element, escape
from referee.proxy.protocol.rules import ENDINGS, STARTUP_TIMEOUT, TIMEOUT

DEFAULT_GAME = "squadron"  # A case that names no game is one of the 2007 course's.

_PLAIN = re.compile(rb"[\t\n\r\x20-\x7e]*")
_LONGEST_INLINE = 8 * 1024  # Written out again, a longer message might pass the size limit.


def case_xml(root: str, game: Game, body: Iterable[str], **attributes: object) -> str:
    content = "".join(f"\n  {line}" for line in (*settings_xml(game.spec), *body)) + "\n"
    name = None if game.name == DEFAULT_GAME else game.spec.name
    return element(root, content, game=name, **attributes) + "\n"


def limit_broken(rule: str, seconds: float) -> dict[str, str]:
    """The attribute by which a timeout's case keeps its limit, so that a slow bot still fails."""
    name = {TIMEOUT.name: "time", STARTUP_TIMEOUT.name: "startup"}.get(rule)
    return {name: format_duration(max(round(seconds, 3), 0.001))} if name else {}


def foul_case(
    game: Game, seats: int, exchange: Exchange, talk: Conversation, seconds: float
) -> str:
    assert talk.foul
    return case_xml(
        talk.foul.kind.value,
        game,
        [*exchange.setup(), *_script(exchange, talk)],
        seats=None if seats == game.seats[0] else seats,
        at=None if exchange.moment == TURN else exchange.moment,
        rule=talk.foul.rule,
        **limit_broken(talk.foul.rule, seconds),
        msg=talk.foul.message.partition("\n")[0],
    )


def _script(exchange: Exchange, talk: Conversation) -> Iterator[str]:
    for data in talk.said:
        message = etree.fromstring(data, PARSER)
        if str(message.tag).upper() in exchange.grammar and len(data) <= _LONGEST_INLINE:
            yield etree.tostring(message, encoding="unicode")
        else:
            yield _raw(data)
    if talk.cut_off and (foul := talk.foul):
        if foul.evidence:
            yield _raw(foul.evidence)
        if foul.rule in (TIMEOUT.name, STARTUP_TIMEOUT.name):
            yield element("SILENCE")
        elif any(foul.rule == ending.name for ending in ENDINGS):
            yield element("HANGUP", cause=foul.rule)


def _raw(data: bytes) -> str:
    if _PLAIN.fullmatch(data):
        return element("RAW", escape(data.decode()))
    return element("RAW", base64.b64encode(data).decode(), encoding="base64")
