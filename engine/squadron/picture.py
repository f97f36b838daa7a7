"""A war as cards to draw."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from engine.picture import CardFace, CardRow, LegendEntry, Picture
from engine.squadron.cards import BOMBER, FIGHTER, Card

if TYPE_CHECKING:
    from engine.squadron.war import War

_GLYPHS = {FIGHTER: "✈", BOMBER: "◆", "wild": "★"}
_ROLES = {"laid": "Laid down", "attacker": "Attacked with", "shot-down": "Shot down"}
_LEGEND = (
    LegendEntry(_GLYPHS[FIGHTER], FIGHTER, "A squadron may attack the other alliance's bombers."),
    LegendEntry(_GLYPHS[BOMBER], BOMBER, "A squadron that was laid down can be shot down."),
    LegendEntry(_GLYPHS["wild"], "wild", "Stands in for any aircraft in a squadron."),
)


def draw_war(war: "War", viewer: int | None) -> Picture:
    battle = war.battle
    rows = [
        CardRow(f"Deck ({len(battle.deck)})", [[CardFace()]] if battle.deck else []),
        CardRow(f"Stack ({len(battle.stack)}), top first", [_faces(battle.stack)]),
    ]
    for seat, hand in enumerate(battle.hands):
        if seat in war.playing:
            seen = viewer in (None, seat)
            faces = _faces(sorted(hand, key=repr)) if seen else [CardFace()] * len(hand)
            rows.append(CardRow(f"Hand ({len(hand)})", [faces], seat))
        for role, label in _ROLES.items():
            kept = [each for each in battle.table if (each.keeper, each.role) == (seat, role)]
            if kept:
                rows.append(CardRow(label, [_faces(each.cards) for each in kept], seat))
    return Picture(cards=rows, caption=f"Battle {war.number}", legend=_LEGEND)


def _faces(cards: Iterable[Card]) -> list[CardFace]:
    return [
        CardFace(repr(card), _GLYPHS[kind.category], f"{kind.alliance} {kind.category}", +kind.axis)
        if (kind := card.aircraft)
        else CardFace(repr(card), _GLYPHS["wild"], "wild", 2)
        for card in cards
    ]
