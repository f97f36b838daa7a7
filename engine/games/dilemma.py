"""The repeated prisoner's dilemma: both seats choose at once, and play for their own score.

A position is the rounds played, the two scores and the last two choices, such as `12 31 36 cd`.
"""

import re
from collections.abc import Mapping
from random import Random

from referee import (
    BAD_MOVE_TEXT,
    CardFace,
    CardRow,
    Census,
    ExplainedGame,
    InputError,
    MoveNote,
    Option,
    Outcome,
    Picture,
    ScoredGame,
    SimultaneousState,
    illegal_move,
)

MOVES = {"c": "cooperate", "d": "defect"}
PAYOFFS = {"cc": (3, 3), "cd": (0, 5), "dc": (5, 0), "dd": (1, 1)}
ILLEGAL = {"game-over": "the last round has been played"}
ROUNDS_SHOWN = 8


class Rounds(SimultaneousState):
    def __init__(self, rounds: int, played: int, scores: list[int], recent: list[str]) -> None:
        self.rounds, self.played, self.scores = rounds, played, scores
        self.recent = recent  # Keys of PAYOFFS, the latest last.

    def position(self) -> str:
        last = self.recent[-1] if self.recent else "-"
        return f"{self.played} {self.scores[0]} {self.scores[1]} {last}"

    def seats_to_move(self) -> list[int]:
        return [0, 1]

    def moves_for(self, seat: int) -> list[str]:
        return [] if self.outcome() else list(MOVES.values())

    def check_move(self, seat: int, move: str) -> None:
        if move not in MOVES.values():
            raise BAD_MOVE_TEXT.broken("A move is cooperate or defect.")
        if self.outcome():
            raise illegal_move(move, ILLEGAL["game-over"], [], "game-over")

    def play_step(self, moves: Mapping[int, str]) -> None:
        choices = moves[0][0] + moves[1][0]
        self.scores = [self.scores[seat] + PAYOFFS[choices][seat] for seat in (0, 1)]
        self.recent = [*self.recent, choices][-ROUNDS_SHOWN:]
        self.played += 1

    def score(self, seat: int) -> int:
        return self.scores[seat]

    def outcome(self) -> Outcome | None:
        if self.played < self.rounds:
            return None
        return Outcome.by_score(f"round {self.rounds} was the last", self.scores)

    def greedy_move_for(self, seat: int, side: int, chance: Random) -> str:
        return "defect"  # In any one round it pays more, whatever the other does.

    def explain_for(self, seat: int, move: str) -> MoveNote:
        return MoveNote(move.capitalize())

    def picture(self, seat: int | None = None) -> Picture:
        rows = [CardRow("Latest choices", [self.cards(each)], each) for each in (0, 1)]
        return Picture(cards=rows, caption=f"{self.played} of {self.rounds} rounds played")

    def cards(self, seat: int) -> list[CardFace]:
        cards = []
        for number, choices in enumerate(self.recent, self.played - len(self.recent) + 1):
            own = choices[seat]
            detail = f"{MOVES[own]} +{PAYOFFS[choices][seat]}"
            cards.append(CardFace(f"Round {number}", own.upper(), detail, 3 if own == "c" else 1))
        return cards

    def census(self) -> Census:
        return ScoreCensus(self)


class ScoreCensus(Census):
    def __init__(self, rounds: Rounds) -> None:
        self.rounds = rounds

    def score(self, side: int) -> int:
        return self.rounds.score(side)


class Dilemma(ScoredGame, ExplainedGame):
    name = "dilemma"
    summary = "The repeated prisoner's dilemma: cooperate or defect, for your own score."
    options = (Option("rounds", 200, "The number of rounds.", low=1, high=100_000),)
    illegal_reasons = ILLEGAL

    def how_to_play(self, seats: int) -> list[str]:
        return [
            "In each round, both players choose at once, unseen, to cooperate or to defect.",
            "If both cooperate, each gets 3 points. If both defect, each gets 1. If only one "
            "defects, that one gets 5 and the other nothing.",
            f"The last round is number {self.settings['rounds']}. The aim is a high total of "
            "your own, more than beating the other player.",
        ]

    def start(self, seats: int, seed: int, position: str | None = None) -> Rounds:
        text = "0 0 0 -" if position is None else position.strip()
        if not re.fullmatch("([0-9]{1,9} ){3}([cd]{2}|-)", text):
            raise InputError(
                "a position is the rounds played, two scores and the last choices, "
                "such as '12 31 36 cd' or '0 0 0 -'"
            )
        *numbers, last = text.split()
        played, *scores = map(int, numbers)
        return Rounds(self.settings["rounds"], played, scores, [] if last == "-" else [last])

    def lowest_score(self, seats: int) -> int:
        return 0
