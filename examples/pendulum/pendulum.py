"""A Gymnasium environment with continuous actions, as a solo game. It needs `gymnasium`.

    referee play examples/pendulum/pendulum.py examples/pendulum/swing.py

A bot gets the observation as JSON, and answers with a JSON list of numbers, such as `[-0.5]`.
For another environment with a `Box` of actions, change ENVIRONMENT, `picture` and `lowest_score`.
"""

import json
import math
from random import Random

import gymnasium
import numpy as np

from referee import (
    BAD_MOVE_TEXT,
    Cell,
    MoveNote,
    ObservedState,
    Outcome,
    Picture,
    Piece,
    SeatView,
    SoloGame,
    UnlistedGame,
    UnwritableState,
    illegal_move,
)

ENVIRONMENT = "Pendulum-v1"
ACTIONS = gymnasium.make(ENVIRONMENT).action_space
BOUNDS = list(zip(ACTIONS.low.tolist(), ACTIONS.high.tolist(), strict=True))
ILLEGAL = {
    "not-finite": "an action cannot be NaN or infinite",
    "out-of-range": f"an action must lie from {ACTIONS.low.tolist()} to {ACTIONS.high.tolist()}",
}
DIAL = [
    Cell(
        f"{angle}°", 4 * math.sin(math.radians(angle)), -4 * math.cos(math.radians(angle)), "circle"
    )
    for angle in range(0, 360, 15)
]


def read_action(move: str) -> np.ndarray:
    """Gymnasium would clip or pass on a bad action, so it is refused here, as the bot's foul."""
    try:
        numbers = json.loads(move, parse_int=float)
    except (ValueError, RecursionError):
        numbers = None
    if not isinstance(numbers, list) or [type(each) for each in numbers] != [float] * len(BOUNDS):
        raise BAD_MOVE_TEXT.broken(f"A move is a JSON list such as {[0.5] * len(BOUNDS)}.")
    for number, (low, high) in zip(numbers, BOUNDS, strict=True):
        if not (math.isfinite(number) and low <= number <= high):
            reason = "out-of-range" if math.isfinite(number) else "not-finite"
            raise illegal_move(move, ILLEGAL[reason], [], reason)
    return np.array(numbers, dtype=ACTIONS.dtype)


class Episode(UnwritableState, ObservedState):
    def __init__(self, seed: int) -> None:
        self.environment = gymnasium.make(ENVIRONMENT)
        self.seen, _ = self.environment.reset(seed=seed % 2**128)  # It refuses a negative seed.
        self.reward, self.ended = 0.0, False

    def to_move(self) -> int:
        return 0

    def observation(self, seat: int) -> np.ndarray:
        return self.seen

    def view(self, seat: int) -> str:
        return " ".join(f"{number:.3f}" for number in self.seen)

    def play(self, move: str) -> None:
        self.seen, reward, terminated, truncated, _ = self.environment.step(read_action(move))
        self.reward += float(reward)
        self.ended = terminated or truncated

    def score(self, seat: int) -> float:
        return round(self.reward, 3)

    def outcome(self) -> Outcome | None:
        return Outcome("the episode ended") if self.ended else None

    def explain(self, move: str) -> MoveNote:
        return MoveNote("Push with " + ", ".join(f"{each:+.2f}" for each in read_action(move)))

    def picture(self, seat: int | None = None) -> Picture:
        cosine, sine, speed = self.seen
        angle = math.degrees(math.atan2(sine, cosine))
        weight = Piece(DIAL[round(angle / 15)].name, "●", "weight", 0)
        caption = f"At {angle % 360:.0f}°, speed {speed:.1f}"
        return Picture(DIAL, [weight], caption=caption, side_names=["Red"], upright=True)


class Pendulum(SoloGame, UnlistedGame):
    name = "pendulum"
    summary = "Swing a pendulum up and keep it there: Gymnasium's Pendulum-v1."
    illegal_reasons = ILLEGAL

    def start(self, seats: int, seed: int, position: str | None = None) -> Episode:
        return Episode(seed)

    def random_move(self, view: SeatView, chance: Random) -> str:
        return json.dumps([round(chance.uniform(low, high), 3) for low, high in BOUNDS])

    def lowest_score(self, seats: int) -> float:
        return -3255  # 200 steps at the worst reward. Rewards are costs, so stopping must not pay.
