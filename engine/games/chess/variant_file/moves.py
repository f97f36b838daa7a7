"""Reads the ways of moving that a file gives a piece."""

import re
from collections.abc import Collection
from typing import NamedTuple

from referee.engine.files.errors import excerpt
from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.geometry import Region
from referee.engine.games.chess.model.patterns import CAPTURES, OVERTAKE, UNLIMITED, Pattern, Term
from referee.engine.games.chess.model.reach import strides_of
from referee.engine.games.chess.variant_file import MAX_LEAP, MAX_LEGS, NotationError
from referee.engine.games.chess.variant_file.betza import read_betza, read_directions
from referee.engine.games.chess.variant_file.regions import RegionReader

_NOTATIONS = ("betza", "parlett", "step", "chain")
_STEP_KEYS = ("directions", "steps", "blockable")
_CHAIN_KEYS = ("exhaustive", "outward")
PATTERN_KEYS = (
    *_NOTATIONS,
    *_STEP_KEYS,
    *_CHAIN_KEYS,
    *("only", "capture", "over", "collide", "repeat", "in-passing", "passable"),
    *("from", "not-from", "onto", "not-onto"),
)


def read_letter(node: YamlNode, letters: Collection[str]) -> str:
    if (letter := node.text("").upper()) in letters:
        return letter
    if not node.given:
        raise node.error(f"this is missing; give one of the pieces {' '.join(letters)}")
    raise node.error(f"unknown piece '{excerpt(node.text())}'; the pieces are {' '.join(letters)}")


def read_letters(node: YamlNode, letters: Collection[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_letter(item, letters) for item in node.items()))


class PatternReader(NamedTuple):
    """Reads the moves of one kind of piece."""

    regions: RegionReader
    letters: Collection[str]  # Of all the pieces.
    own_letter: str
    capture: str  # Unless a pattern says otherwise.
    from_screen: bool = False  # Where a hopper's range counts from.

    def of_piece(self, piece: YamlNode) -> list[Pattern]:
        patterns = []
        for key in ("betza", "parlett"):
            if piece.get(key).given:
                patterns += [self._captured(piece.get(key), p) for p in self._notation(piece, key)]
        for item in piece.get("moves").items():
            patterns += self.read(item)
        return patterns

    def read(self, node: YamlNode) -> list[Pattern]:
        """A string of Betza, or a mapping."""
        node = _as_mapping(node).only(*PATTERN_KEYS)
        return [form for pattern in self._base(node) for form in self._modified(node, pattern)]

    def _base(self, node: YamlNode) -> list[Pattern]:
        keys = [key for key in _NOTATIONS if node.get(key).given]
        if len(keys) != 1:
            raise node.error("a move needs exactly one of betza, parlett, step and chain")
        for owner, own in (("step", _STEP_KEYS), ("chain", _CHAIN_KEYS)):
            for key in own:
                if node.get(key).given and keys != [owner]:
                    raise node.get(key).error(f"this key goes with '{owner}'")
        return [self._chain(node)] if keys == ["chain"] else self._notation(node, keys[0])

    def _notation(self, node: YamlNode, key: str) -> list[Pattern]:
        place = node.get(key)
        try:
            if key == "step":
                patterns = [_step(node)]
            elif key == "betza":
                patterns = read_betza(place.text(), self.from_screen)
            else:
                from referee.engine.games.chess.variant_file.parlett import read_parlett

                patterns = read_parlett(place.text())
        except NotationError as error:
            raise place.error(f"bad {key.title()} '{excerpt(place.text(), 60)}' {error}") from None
        for term in {term for pattern in patterns for term in pattern.terms()}:
            if term.directions and not strides_of(term, self.regions.board, 0):
                raise place.error(f"the directions '{''.join(term.directions)}' leave no move")
        return patterns

    def _chain(self, node: YamlNode) -> Pattern:
        items = node.get("chain").items()
        if not 2 <= len(items) <= MAX_LEGS:
            raise node.get("chain").error(f"a chain has 2 to {MAX_LEGS} legs, not {len(items)}")
        legs = []
        for item in items:
            leg = _as_mapping(item).only("betza", "parlett", "step", *_STEP_KEYS)
            first, *more = self._base(leg)
            if more or first != Pattern(first.legs[:1]):
                raise item.error("a leg cannot be a chain or a capture by leaping itself")
            legs.append(first.legs[0])
        return Pattern(tuple(legs), node.get("exhaustive").flag(True), node.get("outward").flag())

    def _modified(self, node: YamlNode, pattern: Pattern) -> list[Pattern]:
        if node.get("only").given:
            moves = node.get("only").word(("move", "capture")) == "move"
            pattern = pattern.with_terms(moves=moves, captures=not moves)
        if node.get("in-passing").given:
            pattern = pattern.with_terms(in_passing=node.get("in-passing").flag())
        if node.get("capture").given:
            pattern = pattern._replace(capture=node.get("capture").word(CAPTURES))
        if node.get("over").given:
            pattern = _hopping(pattern)._replace(over=self._screens(node.get("over")))
        passable, collide = node.get("passable"), node.get("collide")
        pattern = self._captured(node, pattern)._replace(
            repeat=node.get("repeat").flag(pattern.repeat),
            passable=passable.flag() if passable.given else None,
            origins=self._where(node.get("from"), node.get("not-from")),
            targets=self._where(node.get("onto"), node.get("not-onto")),
        )
        hops = any(term.beyond for term in pattern.terms())
        if pattern.passable and (hops or len(pattern.legs) > 1):
            raise passable.error("only a move along one line, without a hop, is passable")
        if not hops:
            return [pattern if collide.flag(True) else pattern.with_terms(captures=False)]
        if not collide.flag():
            return [pattern]
        if len(pattern.legs) > 1 or pattern.over or pattern.capture == OVERTAKE:
            raise collide.error("this goes with a hopper written with 'p' or 'g'")
        return [pattern, pattern.with_terms(beyond=0, moves=False, captures=True)]

    def _captured(self, node: YamlNode, pattern: Pattern) -> Pattern:
        pattern = pattern._replace(capture=pattern.capture or self.capture)
        if pattern.capture != OVERTAKE:
            return pattern
        if len(pattern.legs) > 1:
            raise node.error("an overtake has one leg; for a series of them say 'repeat: true'")
        return _hopping(pattern)

    def _screens(self, node: YamlNode) -> tuple[str, ...]:
        words = {item.text().lower(): item for item in node.items()}
        if "any" in words:
            return ()
        return tuple(
            word if word in ("enemy", "friend") else read_letter(item, self.letters)
            for word, item in words.items()
        )

    def _where(self, inside: YamlNode, outside: YamlNode) -> Region | None:
        region = self.regions.read(inside, self.own_letter) if inside.given else None
        if not outside.given:
            return region
        barred = self.regions.read(outside, self.own_letter)
        allowed = region.masks if region else [self.regions.board.open] * len(barred.masks)
        masks = tuple(a & ~b for a, b in zip(allowed, barred.masks, strict=True))
        return Region(f"{region.words if region else 'a square'} outside {barred.words}", masks)


def _as_mapping(node: YamlNode) -> YamlNode:
    return node if isinstance(node.value, dict) else node._replace(value={"betza": node})


def _hopping(pattern: Pattern) -> Pattern:
    """Each term goes as far as a piece, and lands just behind it."""
    legs = (tuple(term._replace(beyond=term.beyond or 1) for term in leg) for leg in pattern.legs)
    return pattern._replace(legs=tuple(legs))


def _step(node: YamlNode) -> Pattern:
    step, steps, directions = node.get("step"), node.get("steps"), node.get("directions")
    sizes = [abs(item.whole(-MAX_LEAP, MAX_LEAP)) for item in step.items()]
    if len(sizes) != 2:
        raise step.error("a step is two numbers, such as [2, 1]")
    if not any(sizes):
        raise step.error("a step of (0,0) goes nowhere")
    if not re.fullmatch("[fblrvsh]*", directions.text("")):
        raise directions.error("write Betza's direction letters: f b l r v s h")
    unlimited = str(steps.value).lower() == "any"
    term = Term(
        (max(sizes), min(sizes)),
        read_directions(directions.text("")),
        most=UNLIMITED if unlimited else steps.whole(1, UNLIMITED, 1),
    )
    return Pattern(((term.as_blockable() if node.get("blockable").flag() else term,),))
