"""Matches in the test's own process, whose bots keep a state as a function bot's driver does."""

from random import Random

from referee.admin.match.match import Match
from referee.admin.match.settings import match_settings
from referee.engine.lookahead.shared import SharedGame
from referee.engine.registry import find_game
from referee.proxy.lookahead.board import BoardLookahead
from referee.proxy.lookahead.squadron import SquadronLookahead
from referee.proxy.players.function.wire import parse
from referee.proxy.players.player import ProxyPlayer
from tests.players import LocalBot

DECISIONS = ("TURN", "OKAY", "AIRCRAFT", "KEEPEM", "VICTORY")


class LookingBot(LocalBot):
    def __init__(self, game, choose, **named):
        super().__init__(game, events=True, **named)
        squadron = game.dialect == "squadron" and (game.deck.aircraft, game.settings)
        kind = SquadronLookahead if squadron else BoardLookahead
        self.lookahead = kind(SharedGame(game.dialect, game.spec, "", squadron), game, Random(5))
        self._choose = choose

    def send(self, data):
        self.lookahead.hear(node := parse(data))
        if node.tag in ("START", "SQUADRON", "INFORM"):
            self._outbox.append("<TRUE/>")
        elif node.tag in DECISIONS:
            state = self.lookahead.state()
            move = self._choose(state) or self._chance.choice(state.moves())
            self._outbox.append(message := self.lookahead.message(move))
            self.lookahead.said(parse(message))


def watch(name, check, seats=2, seed=1, options=None, lapses=None, **settings):
    """Calls `check(state, match)` at each decision. It may return the move, or else one is drawn.

    The last seat sends `lapses`, as a `LocalBot` does.
    """
    game, failures = find_game(str(name), options).for_deal(seed), []

    def choose(state):
        try:
            return check(state, match)
        except AssertionError as failure:  # The match would call it the game's.
            failures.append(failure)

    bots = [
        LookingBot(game, choose, seed=seat, lapses=lapses if seat == seats - 1 else None)
        for seat in range(seats)
    ]
    players = [ProxyPlayer(f"p{seat}", bot) for seat, bot in enumerate(bots)]
    match = Match(match_settings(game, seats, **settings), players, seed)
    result = match.run().result
    if failures:
        raise failures[0]
    *others, last = [player.foul for player in result.players]
    assert not any(others) and bool(last) == bool(lapses), (others, last)
    return result
