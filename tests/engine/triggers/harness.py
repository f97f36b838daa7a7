"""Runs trigger text against a real game, without bots."""

from referee.engine.files.text import Source
from referee.engine.registry import find_game
from referee.engine.triggers import read_scenario
from tests.support import ROOT

SCENARIOS = ROOT / "examples" / "scenarios"
HOMESTEAD = str(SCENARIOS / "homestead.py")


def check(text, game=None, seats=None):
    return read_scenario(Source("test.scm", text), game and find_game(game), seats)


class Table:
    """A match whose cycle 0 has been checked. `cycles` holds every check so far."""

    def __init__(self, text, game=HOMESTEAD, position=None, seats=2, options=None):
        rules = find_game(game, options)
        self.state = rules.start(seats, 1, position)
        self.playing = list(range(seats))
        scenario = read_scenario(Source("test.scm", text), rules, seats)
        self.run = scenario.start(self.state.census(), rules.vocabulary(), rules.sides(seats))
        self.cycles = []
        self.check()

    def check(self):
        self.cycles.append(self.run.check(len(self.cycles), self.playing))
        return self.cycles[-1]

    def play(self, moves):
        """Makes the moves, up to the first ruling."""
        for move in moves.split():
            if self.ruling:
                break
            self.state.play(move)
            self.check()
        return self

    def wait(self, plies):
        for _ in range(plies):
            self.check()
        return self

    @property
    def ruling(self):
        return self.cycles[-1].ruling

    def said(self, seat=0):
        """A seat's messages, as (cycle, text)."""
        events = [event for cycle in self.cycles for event in cycle.events]
        return [(event.cycle, event.text) for event in events if event.seat == seat]


def watching(condition, message="yes"):
    return f'(add-trigger (lambda () {condition}) (lambda () (add-message "{message}") #t))'


def holds(expression):
    """Whether an expression is true for seat 0 at the start of a game of homestead."""
    return bool(Table(watching(expression)).said())
