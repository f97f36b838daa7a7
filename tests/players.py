"""Players that run in the test's own process, for tests that need many matches."""

from collections import deque
from random import Random

from lxml import etree

from referee.admin.match.match import Match
from referee.admin.match.settings import match_settings
from referee.engine.files.xml_file import to_node
from referee.engine.games.squadron.cards import without
from referee.engine.games.squadron.strategy import GreedyPlay, RandomPlay
from referee.engine.registry import find_game, make_game
from referee.proxy.clock.fair import Timing
from referee.proxy.players.channel import Channel
from referee.proxy.players.player import ProxyPlayer
from referee.proxy.protocol.dialects.squadron.codec import FROM_DECK, FROM_STACK, codec_for
from referee.proxy.protocol.message import element
from referee.proxy.protocol.rules import TIMEOUT
from tests.support import ROOT

CONNECT_FOUR = str(ROOT / "examples" / "connect_four.py")


class LocalBot(Channel):
    """Plays honestly, but sends `lapses[n]` (bytes or a foul) in place of its nth message."""

    def __init__(self, game, seed=0, greedy=False, lapses=None, events=False, seconds=0.0):
        self.heard, self.closed = [], False
        self._game, self._chance, self._seconds = game, Random(seed), seconds
        self._strategy = (GreedyPlay if greedy else RandomPlay)(self._chance)
        self._lapses, self._sent = lapses or {}, 0
        self._outbox = deque([element("REGISTER", name="bot", events=str(events).lower())])
        self._hand, self._view = [], None

    def send(self, data):
        self.heard.append(data.decode().strip())
        node = to_node(etree.fromstring(data), 16)
        if node.tag in ("START", "SQUADRON", "INFORM"):
            self._outbox.append("<TRUE/>")
        if self._game.dialect == "squadron":
            self._play_cards(node, codec_for(self._game.deck))
        elif node.tag == "TURN":
            move = self._chance.choice(node.attributes["moves"].split())
            self._outbox.append(element("MOVE", text=move))

    def _play_cards(self, node, codec):
        if node.tag == "SQUADRON":
            self._hand = list(codec.read_cards(node))
        elif node.tag == "TURN":
            self._view = codec.read_view(node.children[1:], tuple(self._hand), None)
            count = self._strategy.draw(self._view, True)
            self._hand += self._view.stack[: count or 0]
            self._outbox.append(element(FROM_STACK, no=count) if count else element(FROM_DECK))
        elif node.tag in ("OKAY", "AIRCRAFT", "KEEPEM", "VICTORY"):
            self._hand += [] if node.tag == "OKAY" else [codec.read_card(node)]
            finish = self._strategy.finish(self._hand, self._view)
            self._hand = without(self._hand, finish.cards())
            self._outbox.append(codec.finish(finish))

    def read(self):
        if not self._outbox:
            raise TIMEOUT.broken("Nothing came.")
        answer = self._lapses.get(self._sent, f"{self._outbox.popleft()}\n".encode())
        self._sent += 1
        if isinstance(answer, Exception):
            raise answer
        return answer

    def start_clock(self, seconds):
        self._limit = seconds

    def stop_clock(self):
        return Timing(self._seconds, self._seconds)

    def end_input(self):
        pass

    def close(self):
        self.closed = True
        return ""


def local_match(game, bots=({}, {}), seed=1, options=None, **settings):
    """A match, and its bots. Each of `bots` holds the arguments of a `LocalBot`."""
    loaded = make_game(find_game(game, options).spec).for_deal(seed)
    channels = [LocalBot(loaded, **{"seed": seat} | bot) for seat, bot in enumerate(bots)]
    players = [ProxyPlayer(f"p{seat}", channel) for seat, channel in enumerate(channels)]
    return Match(match_settings(loaded, len(bots), **settings), players, seed), channels


def local_log(*arguments, **keywords):
    return local_match(*arguments, **keywords)[0].run()
