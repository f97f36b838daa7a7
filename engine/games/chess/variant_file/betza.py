"""Betza notation, as Fairy-Stockfish reads it."""

import re

from referee.engine.games.chess.model.geometry import DIAGONAL, ORTHOGONAL
from referee.engine.games.chess.model.patterns import UNLIMITED, Pattern, Term
from referee.engine.games.chess.variant_file import NotationError

_LEAPS = {"W": (1, 0), "F": (1, 1), "D": (2, 0), "N": (2, 1), "A": (2, 2), "H": (3, 0)}
_LEAPS |= {"C": (3, 1), "L": (3, 1), "Z": (3, 2), "J": (3, 2), "G": (3, 3)}
_ATOMS = {letter: [leap] for letter, leap in _LEAPS.items()}
_ATOMS |= {"R": [ORTHOGONAL], "B": [DIAGONAL]} | {atom: [ORTHOGONAL, DIAGONAL] for atom in "KQ"}
_TERM = re.compile(r"\s*([mcienpgfblrvsh]*)(?:([A-Z])(\2?)([0-9]{0,3}))?")
_DIRECTION = re.compile(r"[fbvh][rlsh]|[rlsh][fbvh]|([fblrvs])\1?|h")
_UNSUPPORTED = {
    "a": "XBoard's multi-leg 'a' is not supported; write a `chain`",
    "y": "XBoard's multi-leg 'y' is not supported; write a `chain`",
    "O": "XBoard's castling atom 'O' is not supported; use the `castling` key",
    "o": "the cylinder prefix 'o' is not supported; use `wrap` under `board`",
    "x": "XBoard's move induction 'x' is not supported; use `relay`",
    "j": "XBoard's 'j' is not supported; use `over`",
    "z": "crooked riders ('z') are not supported; write a `chain`",
    "q": "circular riders ('q') are not supported; write a `chain`",
    "@": "drops ('@') are not supported",
}
_EXPECTED = (
    "expected an atom (W F D N A H C L Z J G K R B Q) or a prefix (m c i e n p g f b l r v s h)"
)


def read_betza(text: str, from_screen: bool = False) -> list[Pattern]:
    """With `from_screen`, a hopper's range counts from the piece that it hops."""
    terms: list[Term] = []
    text, at = text.rstrip(), 0
    while at < len(text) or not terms:
        match = _TERM.match(text, at)
        assert match  # Every part is optional.
        if match[2] not in _ATOMS:
            index = match.end(1)
            raise NotationError(text, index, _UNSUPPORTED.get(text[index : index + 1], _EXPECTED))
        terms += _terms(match[1], match[2], match[3], match[4], from_screen)
        at = match.end()
    return [Pattern((tuple(dict.fromkeys(terms)),))]


def read_directions(prefixes: str) -> tuple[str, ...]:
    """The directions among the prefixes, each as two letters."""
    return tuple((match[0] * 2)[:2] for match in _DIRECTION.finditer(prefixes))


def _terms(prefixes: str, atom: str, doubled: str, digits: str, from_screen: bool) -> list[Term]:
    rides = bool(doubled or digits) or atom in "RBQ"
    most = (int(digits or 0) or UNLIMITED) if rides else 1
    beyond, whole = 0, UNLIMITED
    if "p" in prefixes or "g" in prefixes:
        limit = int(digits or 0) or (1 if "g" in prefixes else UNLIMITED)
        # A limit of 1 means just behind the screen. Any other counts from the piece.
        most, beyond, whole = UNLIMITED, limit, UNLIMITED if limit == 1 or from_screen else limit
    directions = read_directions(prefixes)
    terms = [
        Term(
            leap,
            directions,
            most=most,
            beyond=beyond,
            whole=whole,
            moves="m" in prefixes or "c" not in prefixes,
            captures="c" in prefixes or "m" not in prefixes,
            initial="i" in prefixes,
            in_passing="e" in prefixes,
            compound=atom in "KQ" and any(pair[0] != pair[1] for pair in directions),
        )
        for leap in _ATOMS[atom]
    ]
    return [term.as_blockable() for term in terms] if "n" in prefixes else terms
