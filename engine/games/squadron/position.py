"""Reads the line of JSON that `War.position` writes. Only `hands` is required."""

import json
from typing import Any, get_args

from referee.engine.files.errors import InputError, excerpt, suggest
from referee.engine.games.squadron.battle import Battle
from referee.engine.games.squadron.cards import SQUADRON_SIZE, Card, Placed, Role
from referee.engine.games.squadron.war import War
from referee.engine.seeds import derive, shuffled

_KEYS = (
    *("hands", "stack", "deck", "table", "to-move", "scores", "out"),
    *("battle", "turns", "reshuffles", "ended"),
)
_BIG = 10**9


def read_into(war: War, text: str) -> None:
    fields, seats = _fields(text), len(war.scores)
    unused = {repr(card): card for card in war.deck.cards}
    known = list(unused)

    def cards(value: object) -> list[Card]:
        taken = []
        for name in map(str, _list(value, "a list of cards")):
            if name not in known:
                raise _bad(f"unknown card '{excerpt(name)}'; {suggest(name, known)}")
            if name not in unused:
                raise _bad(f"{name} is in two places")
            taken.append(unused.pop(name))
        return taken

    war.number = _number(fields.get("battle", 1), "battle", 1, _BIG)
    war.ended = str(fields["ended"]) if fields.get("ended") else None
    scores = _list(fields.get("scores", war.scores), "a score for each seat", seats)
    war.scores = [_number(score, "scores", -_BIG, _BIG) for score in scores]
    out = [_number(s, "out", 0, seats - 1) for s in _list(fields.get("out", []), "a list of seats")]
    war.playing = [seat for seat in range(seats) if seat not in out]
    hands = [cards(hand) for hand in _list(fields.get("hands"), "a hand for each seat", seats)]
    stack, table = cards(fields.get("stack", [])), []
    for entry in _list(fields.get("table", []), "a list of squadrons"):
        owner, role, names = _list(entry, "[seat, role, cards] for a squadron", 3)
        table.append(_placed(_number(owner, "table", 0, seats - 1), role, cards(names)))
    seed = war.battle_seed()
    deck = cards(fields.get("deck", []))
    if "deck" not in fields:
        deck = shuffled(unused.values(), derive(seed, "deal"))
    to_move = _number(fields.get("to-move", 0), "to-move", 0, seats - 1)
    turns, reshuffles = (_number(fields.get(k, 0), k, 0, _BIG) for k in ("turns", "reshuffles"))
    war.battle = Battle(seed, hands, deck, stack, to_move, table, turns, reshuffles)
    if to_move not in war.playing or len(war.playing) < 2:
        raise _bad("the seat to move must be one of at least two seats in play")
    if not (war.ended or war.battle.refill_deck()):
        raise _bad("there is no deck to draw from")


def _bad(problem: str) -> InputError:
    return InputError(f"bad position: {problem}")


def _fields(text: str) -> dict[str, Any]:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise _bad('write JSON such as {"hands": [["I-16 #1"], ["VICTORY"]], "stack": []}')
    for key in fields:
        if key not in _KEYS:
            raise _bad(f"unknown key '{excerpt(key)}'; {suggest(key, _KEYS)}")
    return fields


def _list(value: object, wanted: str, length: int | None = None) -> list[Any]:
    if not isinstance(value, list) or length not in (None, len(value)):
        raise _bad(f"expected {wanted}, not {excerpt(json.dumps(value), 60)}")
    return value


def _number(value: object, key: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise _bad(f"'{key}' takes whole numbers from {low} to {high}")
    return value


def _placed(owner: int, role: Any, cards: list[Card]) -> Placed:
    if role not in get_args(Role):
        raise _bad(f"unknown role; {suggest(str(role), get_args(Role))}")
    if len(cards) != SQUADRON_SIZE or len({c.aircraft for c in cards if c.aircraft}) != 1:
        raise _bad(f"{cards} is not a squadron")
    return Placed(tuple(cards), owner, role)
