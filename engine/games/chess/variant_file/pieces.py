"""Reads the `pieces` of a variant file."""

import re

from referee.engine.files.yaml_node import YamlNode
from referee.engine.games.chess.model.men import Mutation, PieceType
from referee.engine.games.chess.model.patterns import DISPLACE, RANGE, Pattern
from referee.engine.games.chess.variant_file.document import overlay, without
from referee.engine.games.chess.variant_file.moves import PATTERN_KEYS, PatternReader, read_letters
from referee.engine.games.chess.variant_file.regions import RegionReader

MAX_KINDS = 26
MAX_TERMS = 100
PIECE_KEYS = (
    *("name", "glyph", "value", "betza", "parlett", "moves", "initial", "facing", "mutate"),
    *("royal", "pawn", "neutral", "iron", "cannot-take", "capture", "custodial", "paralysis"),
    "relay",
)
_TURNS = {"forward": 0, "right": 90, "back": 180, "left": 270}
_HEX_TURNS = {"forward": 0, "forward-right": 60, "back-right": 120, "back": 180}
_HEX_TURNS |= {"back-left": 240, "forward-left": 300}


def piece_nodes(root: YamlNode) -> dict[str, YamlNode]:
    """Each piece by its letter, laid over `every-piece`."""
    common = root.get("every-piece").only(*PIECE_KEYS)
    section, pieces = root.get("pieces"), {}
    for key, node in section.entries().items():
        if not re.fullmatch(r"[a-z*]", key):
            raise node.error("a piece's key is one letter, or '*' for a neutral piece")
        neutral = is_neutral(node.only(*PIECE_KEYS))
        if key == "*" and not neutral:
            raise node.error("the piece '*' is always neutral")
        pieces[key.upper()] = node if neutral else overlay(common, node)
    if not 1 <= len(pieces) <= MAX_KINDS:
        raise section.error(f"give from 1 to {MAX_KINDS} kinds of piece, not {len(pieces)}")
    return pieces


def is_neutral(node: YamlNode) -> bool:
    return node.get("neutral").flag(node.key.strip() == "*")


class PieceReader:
    def __init__(
        self, nodes: dict[str, YamlNode], regions: RegionReader, from_screen: bool
    ) -> None:
        self._from_screen = from_screen
        self._nodes, self._lettering, self._regions = nodes, regions.lettering, regions

    def kinds(self) -> dict[str, PieceType]:
        kinds: dict[str, PieceType] = {}
        for letter, node in self._nodes.items():
            kind = self._kind(letter, node)
            if twin := next((other for other in kinds.values() if other.name == kind.name), None):
                raise node.get("name").error(f"the piece {twin.letter} is called {kind.name} too")
            kinds[letter] = kind
        return kinds

    def _kind(self, letter: str, node: YamlNode) -> PieceType:
        name = "-".join(node.get("name").text(letter.replace("*", "stone")).lower().split())
        if not re.fullmatch(r"\w[\w-]{0,39}", name):
            raise node.get("name").error("a name is up to 40 letters, digits and hyphens")
        glyph = node.get("glyph").text(letter)
        if not 1 <= len(glyph) <= 2 or not glyph.isprintable():
            raise node.get("glyph").error("a glyph is one or two characters")
        patterns = (*self._patterns(letter).of_piece(node), *self._borrowed(letter))
        if sum(len(pattern.terms()) for pattern in patterns) > MAX_TERMS:
            raise node.error(f"its moves have more than {MAX_TERMS} terms")
        royal, neutral = node.get("royal").flag(), is_neutral(node)
        if neutral:
            node.only("name", "glyph", "neutral", "value", "iron", "betza", "parlett", "moves")
        if not (initial := node.get("initial")).given:
            initial = initial._replace(value="start")
        return PieceType(
            letter=letter,
            name=name,
            glyph=glyph,
            value=node.get("value").number(0, 10_000, 0 if royal or neutral else 3),
            patterns=patterns,
            initial=self._regions.read(initial, letter),
            facings=self._facings(node.get("facing")),
            mutations=tuple(self._mutation(item, letter) for item in node.get("mutate").items()),
            cannot_take=read_letters(node.get("cannot-take"), self._nodes),
            custodial=_custodial(node.get("custodial")),
            royal=royal,
            iron=node.get("iron").flag(),
            neutral=neutral,
            pawn=node.get("pawn").flag(),
            paralysis=node.get("paralysis").flag(),
        )

    def _patterns(self, letter: str) -> PatternReader:
        capture = self._nodes[letter].get("capture").word((DISPLACE, RANGE), DISPLACE)
        return PatternReader(self._regions, self._nodes, letter, capture, self._from_screen)

    def _borrowed(self, letter: str) -> list[Pattern]:
        """The patterns that other pieces relay to this one."""
        return [
            pattern._replace(relayed_by=lender)
            for lender, node in self._nodes.items()
            for relay in node.get("relay").items()
            if letter in self._takers(relay.only("to", *PATTERN_KEYS).get("to"))
            for pattern in self._patterns(letter).read(without(relay, "to"))
        ]

    def _takers(self, node: YamlNode) -> tuple[str, ...]:
        if not (letters := read_letters(node, self._lettering.owned)):
            raise node.error("name at least one piece, by its letter")
        return letters

    def _facings(self, node: YamlNode) -> tuple[int, ...]:
        board, sides = self._lettering.board, self._lettering.sides
        turns = _TURNS if board.shape == "square" else _HEX_TURNS
        word = node.word([*turns, *board.compass], "forward")
        if word in board.compass:
            return (board.compass[word],) * (len(sides) + 1)
        return tuple((side.facing + turns[word]) % 360 for side in (*sides, sides[0]))

    def _mutation(self, node: YamlNode, letter: str) -> Mutation:
        when = node.only("when", "to", "optional").get("when")
        if isinstance(when.value, dict):
            region = self._regions.read(when.only("reach").get("reach"), letter)
        elif when.text("").lower() == "capture":
            region = None
        else:
            raise when.error("say 'capture', or a region as in {reach: last}")
        return Mutation(self._takers(node.get("to")), region, node.get("optional").flag())


def _custodial(node: YamlNode) -> int:
    if isinstance(node.value, dict):
        return node.only("sides").get("sides").whole(2, 4, 2)
    return 2 if node.flag() else 0
