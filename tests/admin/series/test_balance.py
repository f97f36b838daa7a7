from random import Random

import pytest

from referee.admin.series.balance import Sample, summarise
from referee.admin.series.statistics import Interval
from tests.support import referee, referee_json

RACE = """
from referee.engine.board import BoardGame, BoardState
from referee.engine.game import Outcome
from referee.engine.options import Option

class Walk(BoardState):
    def __init__(self, left, seat): self.left, self.seat = left, seat
    def to_move(self): return self.seat
    def position(self): return f"{self.left} {self.seat}"
    def moves(self): return ["step"] if self.left else []
    def play(self, move): self.left, self.seat = self.left - 1, 1 - self.seat
    def outcome(self): return None if self.left else Outcome.won_by(1 - self.seat, "last step")

class Race(BoardGame):
    name = "race"
    options = (Option("steps", 1, "Whoever takes the last step wins."),)
    def start(self, seats, seed, position=None):
        # Seat 1 begins, so that "first player" cannot be mistaken for seat 0.
        return Walk(*map(int, position.split())) if position else Walk(self.settings["steps"], 1)
"""


def simulated(chance, win, draw, count=60):
    scores = chance.choices([1, 0.5, 0], [win, draw, 1 - win - draw], k=count)
    samples = [Sample(s, s == 0.5, chance.randint(20, 80), None, n) for n, s in enumerate(scores)]
    return summarise("set", 2, samples, [])


def test_intervals_hold_the_truth_about_95_times_in_100():
    chance, held, trials = Random(1), [0] * 4, 400
    for _ in range(trials):
        base, other = simulated(chance, 0.5, 0.2), simulated(chance, 0.3, 0.2)
        estimates = [*list(base.figures.values())[:3], other.change_from(base)["first_player"]]
        for index, truth in enumerate([0.6, 0.2, 50, -0.2]):
            held[index] += estimates[index].low <= truth <= estimates[index].high
    assert all(0.92 <= count / trials <= 0.985 for count in held), held


def test_a_change_uses_the_facing_margins():
    assert Interval(10, 7, 22).minus(Interval(4, -1, 8)) == (6, 1, 19)


def test_matches_with_a_foul_are_left_out():
    samples = [Sample(1, False, 10, None, 1), Sample(0, False, 20, None, 2)]
    balance = summarise("set", 4, [*samples, Sample(0, False, 0, "timeout", 3)], [])
    assert (balance.matches, balance.fouls, balance.fair_share) == (2, {"timeout": 1}, 0.25)
    assert balance.figures["length"] == pytest.approx((15, 0, 15 + 12.706 * 5), abs=0.01)


def test_real_matches_of_a_game_whose_answer_is_known(tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    sets = ["--set", "steps=3", "--set", "steps=4"]
    done = referee("balance", tmp_path / "race.py", *sets, "--matches", 4, "--jobs", 1)
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert "steps=3 4 100 (45 to 100) 0 (0 to 55) 3 (3 to 3)" in rows
    assert "steps=4 4 0 (0 to 55) 0 (0 to 55) 4 (4 to 4)" in rows
    assert "steps=4 * -100 (-100 to -23) +0 (-55 to +55) * +1 (+1 to +1)" in rows
    assert "only 1 of 4 matches differ" in done.stderr


def test_hexwar_as_json():
    arguments = ["-o", "turn-limit=2", "--set", "", "--set", "rules=long turn-limit=3"]
    document = referee_json("balance", "hexwar", *arguments, "--matches", 2, "--seed", 1, "-j", 1)
    base, other = document["sets"]
    assert (base["set"], base["change"], base["length"]["value"]) == ("default", None, 7)
    assert (other["draws"]["value"], other["first_player"]["value"]) == (1, 0.5)
    assert (other["distinct"], other["change"]["length"]["value"]) == (2, 4)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("long", "--set takes KEY=VALUE"), ("rules='a", "quote"), ("rules=lng", "unknown rule")],
)
def test_a_bad_set_stops_it_before_any_match(text, complaint):
    done = referee("balance", "hexwar", "--set", "rules=long", "--set", text, status=2)
    assert (done.stdout, complaint in done.stderr) == ("", True)
