"""Hexwar in a few lines, with the names and optional rules of the rule file in force."""

from collections.abc import Container

from referee.engine.games.hexwar.movegen.compiler import Ruleset
from referee.engine.games.hexwar.pieces import CASTLE, EMPTY, TOWER


def hexwar_rules(ruleset: Ruleset, on: Container[str], turn_limit: int) -> list[str]:
    kinds = ruleset.contents.kinds
    castle = kinds[CASTLE]
    strength = f", which takes {castle.hit_points} hits" if castle.hit_points > 1 else ""
    pieces = "A hit takes one hit point, and a piece that has none left is beaten."
    if any(kind.hit_points > 1 for kind in kinds.values()):
        pieces += " A badge shows the hit points of a damaged piece."
    if any(kind.becomes != EMPTY for kind in kinds.values()):
        pieces += " A beaten piece leaves the board, unless the legend says what it turns into."
    if TOWER in kinds:
        pieces += f" Each {kinds[TOWER].name} belongs to nobody."
    lines = [
        f"White and Black fight on hexagons. Destroy the other side's {castle.name}{strength}: "
        f"a side with no {castle.name} loses.",
        "A turn is two actions, by one piece or by two. The first (phase M) is a move. The second "
        "(phase A) is a move or an attack. White begins, with a second action alone. A side "
        "that cannot act passes.",
        f"{pieces} The legend says how each piece acts; forward is towards the far corner.",
        f"The game is drawn after each side's turn {turn_limit}.",
    ]
    optional = [words for name, words in ruleset.book.rules.items() if name in on and words]
    return [*lines, f"Optional rules in force: {' '.join(optional)}"] if optional else lines
