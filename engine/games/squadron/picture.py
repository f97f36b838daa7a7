"""A battle as cards to draw."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from referee.engine.files.units import counted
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


def draw_scored_battle(
    battle: Battle,
    number: int,
    playing: Sequence[int],
    settings: Mapping[str, Any],
    viewer: int | None,
) -> Picture:
    """The table as it was scored, with each seat's arithmetic as a row without cards."""
    picture = draw_battle(battle, number, playing, viewer)
    sums = [
        CardRow(_arithmetic(battle, seat, viewer in (None, seat), settings), [], seat)
        for seat in playing
    ]
    if any(not battle.hands[seat] for seat in playing):
        why = "a player went out"
    elif battle.turns >= settings["battle-turns"]:
        why = "its last turn was played"
    else:
        why = "the cards ran out"
    return picture._replace(
        cards=[*picture.cards, *sums], caption=f"Battle {number} is over: {why}"
    )


def _arithmetic(battle: Battle, seat: int, sees_hand: bool, settings: Mapping[str, Any]) -> str:
    """What a hand costs follows from the points, which all are told. What is in it does not."""
    kept = Counter(each.aircraft.category for each in battle.table if each.owner == seat)
    held = Counter(c.aircraft.category if c.aircraft else "wild" for c in battle.hands[seat])
    gains = [
        (kept[kind], f"{kind} squadron", settings[f"{kind}-squadron"]) for kind in sorted(kept)
    ]
    costs = [(held[kind], kind, settings[f"{kind}-card"]) for kind in sorted(held)]
    gained, lost = (sum(count * each for count, _, each in terms) for terms in (gains, costs))
    hand = _terms(costs) if sees_hand else counted(held.total(), "card")
    return (
        f"Scores {gained - lost}: {gained} for {_terms(gains) or 'no squadrons'}, "
        f"less {lost} for {f'{hand} in hand' if held else 'an empty hand'}."
    )


def _terms(terms: Iterable[tuple[int, str, int]]) -> str:
    return " and ".join(f"{counted(count, name)} at {each}" for count, name, each in terms)


def faces(cards: Iterable[Card]) -> list[CardFace]:
    return list(map(_face, cards))


@lru_cache(maxsize=1024)
def _face(card: Card) -> CardFace:
    if kind := card.aircraft:
        detail = f"{kind.alliance} {kind.category}"
        return CardFace(repr(card), _GLYPHS[kind.category], detail, +kind.axis)
    return CardFace(repr(card), _GLYPHS["wild"], "wild", 2)
