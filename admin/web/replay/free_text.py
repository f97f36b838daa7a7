"""Under pseudonyms, a bot's words are shown only where they are all the game's own.

No list of names can be whole, so nothing is searched for: what is not known is left out.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from lxml import etree

from referee.admin.match.conversation import Conversation
from referee.admin.match.events import Asking, Event, Exchanged, Moved
from referee.admin.match.match import Match
from referee.engine.board import BoardState
from referee.engine.files.errors import InputError
from referee.engine.files.xml_file import PARSER, Node
from referee.engine.foul import BAD_MOVE_TEXT, Foul
from referee.engine.registry import plugin_at
from referee.engine.steps import legal_moves
from referee.proxy.protocol.framing import parse_message
from referee.proxy.protocol.message import Misfit, element
from referee.proxy.protocol.rules import MALFORMED_XML, TOO_LARGE, UNKNOWN_MESSAGE

WITHHELD = "…"

# A move's notation has single letters and short numbers. A student's id is a long one.
_WORD = re.compile(r"[^\W\d_]{2,}|(?<![.\d])\d{5,}|[^\x00-\x7f]")
# What a test case sends in place of the bot's bytes, to break the same rule.
_STAND_INS = {MALFORMED_XML.name: "withheld\n", UNKNOWN_MESSAGE.name: "<WITHHELD/>\n"}


class HoldsFreeText(InputError):
    WHY = "the moves hold words that could name a bot's author; --stderr shows them"

    def __init__(self) -> None:
        super().__init__(f"this match has no replay under pseudonyms: {self.WHY}")


class Vocabulary:
    """The game's own words, which it learns as an observer of the match."""

    def __init__(self, match: Match) -> None:
        self._match, plugin = match, match.settings.game.plugin
        source = plugin_at(plugin).source.text if plugin else ""
        self._words = {"true", "false", *_WORD.findall(source)}
        self._phrases: set[str] = set()  # Whole moves, and names of cards.
        self.has_free_moves = False  # Then any picture or position may quote them.

    def observe(self, event: Event) -> None:
        state = self._match.state
        if isinstance(state, BoardState):
            if isinstance(event, Asking):
                self._phrases.update(*(legal_moves(state, seat) for seat in event.seats))
            elif isinstance(event, Moved) and not self._has(event.ply.words()):
                self.has_free_moves = True
        elif isinstance(event, Exchanged) and not self._phrases:
            for line in event.conversation.lines:
                if not isinstance(line, bytes):
                    self._phrases.update(self._match.dialect.phrases(line))

    def said(self, talk: Conversation) -> list[str | None]:
        """Each message of a foul's exchange with only what counts in it, or None if withheld."""
        assert talk.foul
        said = list(map(self._message, talk.said))
        return [*said[:-1], None] if talk.foul.rule == BAD_MOVE_TEXT.name else said

    def _message(self, raw: bytes) -> str | None:
        node = parse_message(raw).node
        if read := self._match.dialect.grammar.get(node.tag):
            with suppress(Misfit, Foul):
                read(node)  # Which refuses any element that is not the game's.
                if all(self._has(value.strip()) for value in self._values(node)):
                    return self._written(node)
        return None

    def _has(self, text: str) -> bool:
        return text in self._phrases or self._words.issuperset(_WORD.findall(text))

    def _attributes(self, node: Node) -> dict[str, str]:
        wanted = self._match.dialect.meaningful.get(node.tag, {})
        return {key: node.attributes[key] for key in wanted if key in node.attributes}

    def _values(self, node: Node) -> Iterator[str]:
        yield from self._attributes(node).values()
        for child in node.children:
            yield from self._values(child)

    def _written(self, node: Node) -> str:
        content = "".join(map(self._written, node.children))
        return element(node.tag, content, **self._attributes(node))


def case_without_free_text(xml: str, talk: Conversation, said: Sequence[str | None]) -> str | None:
    """A foul's test case with `said` for its script. None if it takes the bot's own words."""
    foul, root = talk.foul, etree.fromstring(xml.encode(), PARSER)
    assert foul
    stand_in = _STAND_INS.get(foul.rule)
    kept = said[:-1] if stand_in and not talk.cut_off else said
    if None in kept or foul.rule == TOO_LARGE.name:
        return None
    ending = [root[-1]] if root[-1].tag in ("SILENCE", "HANGUP") else []
    scripted = len(said) + bool(talk.cut_off and foul.evidence) + len(ending)
    script = [etree.fromstring(message, PARSER) for message in kept if message]
    if stand_in:
        script.append(raw := etree.Element("RAW"))
        raw.text = stand_in
    root[len(root) - scripted :] = script + ending
    if talk.cut_off or stand_in:
        del root.attrib["msg"]
    for node in root:
        node.tail = "\n" if node is root[-1] else "\n  "
    return etree.tostring(root, encoding="unicode") + "\n"
