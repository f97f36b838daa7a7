"""A battle as cards to draw."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from referee.engine.games.squadron.battle import Battle
from referee.engine.games.squadron.cards import BOMBER, FIGHTER, Card
from referee.engine.picture import CardFace, CardRow, LegendEntry, Picture

_GLYPHS = {FIGHTER: "✈", BOMBER: "◆", "wild": "★"}
_ROLES = {"laid": "Laid down", "attacker": "Attacked with", "shot-down": "Shot down"}
_LEGEND = (
    LegendEntry(_GLYPHS[FIGHTER], FIGHTER, "A squadron may attack the other alliance's bombers."),
    LegendEntry(_GLYPHS[BOMBER], BOMBER, "A squadron that was laid down can be shot down."),
    LegendEntry(_GLYPHS["wild"], "wild", "Stands in for any aircraft in a squadron."),
)


def draw_battle(battle: Battle, number: int, playing: Sequence[int], viewer: int | None) -> Picture:
    rows = [
        CardRow(f"Deck ({len(battle.deck)})", [[CardFace()]] if battle.deck else []),
        CardRow(f"Stack ({len(battle.stack)}), top first", [faces(battle.stack)]),
    ]
    for seat, hand in enumerate(battle.hands):
        if seat in playing:
            seen = viewer in (None, seat)
            shown = faces(sorted(hand, key=repr)) if seen else [CardFace()] * len(hand)
            rows.append(CardRow(f"Hand ({len(hand)})", [shown], seat))
        for role, label in _ROLES.items():
            kept = [each for each in battle.table if (each.owner, each.role) == (seat, role)]
            if kept:
                rows.append(CardRow(label, [faces(each.cards) for each in kept], seat))
    return Picture(cards=rows, caption=f"Battle {number}", legend=_LEGEND)


def faces(cards: Iterable[Card]) -> list[CardFace]:
    return list(map(_face, cards))


@lru_cache(maxsize=1024)
def _face(card: Card) -> CardFace:
    if kind := card.aircraft:
        detail = f"{kind.alliance} {kind.category}"
        return CardFace(repr(card), _GLYPHS[kind.category], detail, +kind.axis)
    return CardFace(repr(card), _GLYPHS["wild"], "wild", 2)
