"""A ladder whose matches are drawn from known strengths."""

import random
from math import log

from referee.admin.contest.ladder.ranking.evidence import Constraints, Evidence
from referee.admin.contest.ladder.ranking.plan import plan
from referee.admin.contest.ratings.played import PlayedMatch, SeatResult
from referee.admin.series.seating import rotations
from referee.admin.series.statistics import ELO


class Simulated:
    def __init__(self, strengths, sides=(0, 1), rank_by="wins", luck=1.0, seed=0):
        """With no `luck`, a table plays the same way every time."""
        self.sides, self.rank_by, self.luck = sides, rank_by, luck
        self.random = random.Random(seed)
        self.strength, self.teams, self.active = {}, {}, {}
        self.played, self.courses, self.tables = [], {}, []
        for team, strength in enumerate(strengths):
            self.upload(team, strength)

    def upload(self, team, strength):
        name = self.active[team] = str(len(self.teams) + 1)
        self.teams[name], self.strength[name] = team, strength
        return name

    def plan(self, most=0, **constraints):
        rows = sorted(self.active.values(), key=int)
        replaced = [name for name in self.teams if name not in rows]
        evidence = Evidence(
            self.sides, self.rank_by, None, rows, self.teams, self.played, replaced, self.courses
        )
        return plan(evidence, Constraints(most, **constraints))

    def settle(self, rounds=200, **constraints):
        """The standings once it rests."""
        for _ in range(rounds):
            standings, tables = self.plan(max(10, len(self.tables) // 4), **constraints)
            if not tables:
                return standings
            for table in tables:
                self.play(table)
        raise AssertionError("it never rests")

    def play(self, table):
        deal = len(self.tables)
        self.tables.append(table)
        self.courses[deal] = deal if self.luck else "the same"
        for seated in rotations(table, self.sides):
            self.played.append(PlayedMatch(deal, tuple(self._seats(seated))))

    def _seats(self, seated):
        forms = {}
        for side in dict.fromkeys(self.sides):
            own = [
                self.strength.get(n, 0)
                for n, s in zip(seated, self.sides, strict=True)
                if s == side
            ]
            gumbel = -ELO * log(self.random.expovariate(1))
            forms[side] = sum(own) / len(own) + self.luck * gumbel
        for name, side in zip(seated, self.sides, strict=True):
            rank = 1 + sum(form > forms[side] for form in forms.values())
            won = rank == 1 if len(seated) > 1 else forms[side] > 100
            yield SeatResult(name, side, rank, forms[side], "victory" if won else "defeat")
