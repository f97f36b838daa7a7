"""A game of every unusual kind at once, for tests.

In each round every seat has a secret value, and all bid at once in JSON. The highest bidder
then takes an ordinary turn, to keep the lot or hand it back.
"""

import json
from random import Random

import referee


class Sale(
    referee.SimultaneousState,
    referee.UnwritableState,
    referee.ObservedState,
    referee.RevealingState,
):
    def __init__(self, seats, seed, rounds):
        self.chance, self.rounds = Random(seed), rounds
        self.bidders, self.coins = list(range(seats)), [0] * seats
        self.deal()

    def deal(self):
        self.values, self.best = [self.chance.randrange(100) for _ in self.coins], None

    def seats_to_move(self):
        return [self.best[1]] if self.best else self.bidders

    def moves_for(self, seat):
        return ["keep", "return"] if self.best else []

    def check_move(self, seat, move):
        if self.best:
            super().check_move(seat, move)
            return
        try:
            bid = int(json.loads(move)["bid"])
        except (ValueError, KeyError, TypeError):
            raise referee.BAD_MOVE_TEXT.broken('A bid is written {"bid": 12}.') from None
        if not 0 <= bid <= self.values[seat]:
            raise referee.illegal_move(move, f"your limit is {self.values[seat]}", [])

    def play_step(self, moves):
        if not self.best:
            self.best = max((int(json.loads(move)["bid"]), seat) for seat, move in moves.items())
            return
        bid, seat = self.best
        self.coins[seat] += self.values[seat] - bid if moves[seat] == "keep" else 0
        self.rounds -= 1
        self.deal()

    def remove(self, seat):
        self.bidders.remove(seat)
        self.best = None

    def view(self, seat):
        return f"{self.rounds} rounds to go\nIt is worth {self.values[seat]} to you"

    def position(self):
        return f"{self.rounds} rounds to go, values {self.values}, coins {self.coins}"

    def observation(self, seat):
        return {"value": self.values[seat]}

    def revealed_move(self, move, mover, seat):
        return None if move.startswith("{") else move

    def score(self, seat):
        return self.coins[seat]

    def outcome(self):
        return None if self.rounds else referee.Outcome.by_score("all is sold", self.coins)

    def census(self):
        return Purses(self)


class Purses(referee.Census):
    def __init__(self, sale):
        self.sale = sale

    def score(self, side):
        return self.sale.coins[side]


class Auction(referee.ScoredGame, referee.UnlistedGame):
    name, summary, hidden, seats = "auction", "Sealed bids", True, (2, 3, 4)
    options = (referee.Option("rounds", 3, "Lots to sell"),)

    def start(self, seats, seed, position=None):
        return Sale(seats, seed, self.settings["rounds"])

    def random_move(self, view, chance):
        return json.dumps({"bid": chance.randint(0, view.observation["value"])})
