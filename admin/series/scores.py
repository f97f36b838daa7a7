"""What a match's scores count for where the score is the measure."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Protocol


class Seat(Protocol):
    """What is needed of a `PlayerResult`."""

    @property
    def name(self) -> str: ...
    @property
    def score(self) -> float: ...
    @property
    def foul(self) -> object: ...
    @property
    def resigned(self) -> bool: ...


def is_offender(seat: Seat) -> bool:
    """Resigning is no foul, but it too cuts others' scores short, or escapes a falling one."""
    return bool(seat.foul or seat.resigned)


class FoulRule:
    """A foul never pays, and never harms a bot that met the offender. `add` every match first."""

    def __init__(self, lowest: float | None) -> None:
        """`lowest` is the game's. Without it, the lowest score of any match takes its place."""
        self._lowest = math.inf if lowest is None else lowest
        self._is_bound = lowest is not None
        # Of the matches that nobody spoiled, and those that the bot spoiled itself:
        self._matches: Counter[str] = Counter()
        self._offences: Counter[str] = Counter()
        self._clean_total: dict[str, float] = defaultdict(float)

    def add(self, seats: Sequence[Seat]) -> None:
        self._lowest = min(self._lowest, *(seat.score for seat in seats))
        offenders = list(filter(is_offender, seats))
        for seat in offenders or seats:
            self._matches[seat.name] += 1
            self._offences[seat.name] += bool(offenders)
            self._clean_total[seat.name] += 0 if offenders else seat.score

    def counted(self, seats: Sequence[Seat]) -> list[float]:
        if not any(map(is_offender, seats)):
            return [seat.score for seat in seats]
        return [
            self._lowest if is_offender(seat) else max(seat.score, self._mean_elsewhere(seat.name))
            for seat in seats
        ]

    @property
    def floor(self) -> float:
        """What no true mean can be under."""
        return self._lowest if self._is_bound else -math.inf

    def _mean_elsewhere(self, name: str) -> float:
        total = self._clean_total[name] + self._offences[name] * self._lowest
        return total / self._matches[name] if self._matches[name] else self._lowest


def score_format(scores: Iterable[float | None]) -> str:
    """One format for a column of mean scores, which gives the largest four digits."""
    largest = max((abs(score) for score in scores if score and math.isfinite(score)), default=1000)
    return f"z,.{min(9, max(0, 3 - math.floor(math.log10(largest))))}f"
