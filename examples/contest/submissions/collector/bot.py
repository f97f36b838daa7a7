"""Draws from the deck, lays down three of a kind, and gives back its loneliest card."""

import sys
from collections import Counter
from xml.etree.ElementTree import Element, fromstring, tostring


def written(cards: list[Element]) -> str:
    return "".join(tostring(card, encoding="unicode") for card in cards)


def finish_turn(hand: list[Element]) -> str:
    copies = Counter(card.get("NAME") for card in hand)
    squadrons = ""
    for name in [name for name, count in copies.items() if name and count == 3]:
        three = [card for card in hand if card.get("NAME") == name]
        squadrons += f"<SQUADRON>{written(three)}</SQUADRON>"
        hand[:] = [card for card in hand if card not in three]
    # Eight cards less any threes leaves two or more, so this bot never ends a battle.
    spare = min(hand, key=lambda card: copies[card.get("NAME")])
    hand.remove(spare)
    return f"<RET>{written([spare])}<LIST>{squadrons}</LIST></RET>"


hand: list[Element] = []
print('<REGISTER name="collector"/>')
for line in sys.stdin:
    message = fromstring(line)
    if message.tag == "SQUADRON":
        hand = list(message)
    if message.tag in ("SQUADRON", "INFORM"):
        print("<TRUE/>")
    elif message.tag == "TURN":
        print("<TURN-GET-A-CARD-FROM-DECK/>")
        hand.append(fromstring(sys.stdin.readline()))
        print(finish_turn(hand))
