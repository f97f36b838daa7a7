"""A hidden game that offers samples, for tests: each seat has a card, and bets or passes once."""

import random

import referee


class Table(referee.RevealingState):
    def __init__(self, cards, bets):
        self.cards, self.bets = cards, list(bets)

    def to_move(self):
        return len(self.bets) % 2

    def position(self):
        return " ".join(map(str, self.cards + self.bets))

    def view(self, seat):
        return " ".join(map(str, [self.cards[seat], *self.bets]))

    def moves(self):
        return [] if self.outcome() else ["bet", "pass"]

    def play(self, move):
        if move not in self.moves():
            raise referee.illegal_move(move, "bet or pass", self.moves())
        self.bets.append(move)

    def revealed_move(self, move, mover, seat):
        return move

    def outcome(self):
        return referee.Outcome.by_score("showdown", self.cards) if len(self.bets) == 2 else None


class HighCard(referee.SampledGame):
    name, summary, hidden = "high-card", "The higher card wins", True

    def start(self, seats, seed, position=None):
        return Table(random.Random(seed).sample(range(13), 2), [])

    def sample_state(self, view, told, chance):
        mine = int(view.position.split()[0])
        theirs = chance.choice([card for card in range(13) if card != mine])
        return Table([mine, theirs] if view.seat == 0 else [theirs, mine], told)
