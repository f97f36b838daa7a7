"""What a comparison finds. Reading a stored one needs none of the libraries that make it."""

from collections.abc import Sequence
from typing import NamedTuple

MOST_LEADS = 10
_LEAD = 0.33  # As copydetect's own report.


class Line(NamedTuple):
    number: int
    text: str
    shared: bool


class Excerpt(NamedTuple):
    path: str
    lines: Sequence[Line]


class Pair(NamedTuple):
    names: tuple[str, str]
    share: float  # Of the own code of the one that has less.


class Similarity(NamedTuple):
    pairs: Sequence[Pair] = ()  # All that share anything.
    passages: Sequence[Sequence[tuple[Excerpt, Excerpt]]] = ()  # Of the first few pairs.
    compared: int = 0
    notices: Sequence[str] = ()
    failure: str = ""

    def leads(self) -> list[Pair]:
        """The pairs that are worth a mention among the grades."""
        return [pair for pair in self.pairs[:MOST_LEADS] if pair.share >= _LEAD]
