"""Pictures as JSON for the page. Whatever repeats is stored once, and named by its index."""

from collections.abc import Hashable, Iterable

from referee.engine.picture import CardRow, Picture


class Interner:
    """`things` only grows, so a live page can be sent the new ones alone."""

    def __init__(self) -> None:
        self.things: list[Hashable] = []
        self._indexes: dict[Hashable, int] = {}

    def add(self, thing: Hashable) -> int:
        index = self._indexes.setdefault(thing, len(self.things))
        if index == len(self.things):
            self.things.append(thing)
        return index

    def picture(self, picture: Picture) -> int:
        """`assets/frames.js` reads this back."""
        cells, pieces = self.add(tuple(picture.cells)), self._each(picture.pieces)
        cards = tuple(map(self._row, picture.cards))
        words = picture.caption, tuple(picture.side_names), tuple(picture.legend), picture.text
        return self.add((cells, pieces, cards, *self._each(words), bool(picture.upright)))

    def _row(self, row: CardRow) -> int:
        return self.add((row.label, tuple(map(self._each, row.groups)), row.seat))

    def _each(self, things: Iterable[Hashable]) -> tuple[int, ...]:
        return tuple(map(self.add, things))
