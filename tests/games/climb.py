"""A solo game without a position, for tests: climb to 10 in steps of 1, 2 or 3."""

import referee

ENDINGS = {
    "won": referee.Outcome.won_by(0, "at the top"),
    "lost": referee.Outcome.lost("at the top"),
    "over": referee.Outcome("at the top"),
}


class Ladder(referee.UnwritableState):
    def __init__(self, ending):
        self.height, self.ending = 0, ending

    def to_move(self):
        return 0

    def view(self, seat):
        return f"height {self.height}"

    def moves(self):
        return [] if self.outcome() else ["1", "2", "3"]

    def play(self, move):
        if move not in self.moves():
            raise referee.illegal_move(move, "no step is that long", self.moves())
        self.height += int(move)

    def score(self, seat):
        return self.height

    def outcome(self):
        return self.ending if self.height >= 10 else None


class Climb(referee.SoloGame):
    name, summary = "climb", "Climb a ladder"
    options = (referee.Option("ending", "over", "What the top is", choices=tuple(ENDINGS)),)

    def start(self, seats, seed, position=None):
        return Ladder(ENDINGS[self.settings["ending"]])
