"""A sound bot: it collects aircraft of one type, and fills squadrons up with wilds."""

import sys
from collections import Counter
from xml.etree.ElementTree import Element, fromstring, tostring


def ask(message: str) -> Element:
    print(message, flush=True)
    line = sys.stdin.readline()
    if not line or line.startswith("<TEND"):
        sys.exit()
    return fromstring(line)


def written(cards: list[Element]) -> str:
    return "".join(tostring(card, "unicode") for card in cards)


def take_squadron(hand: list[Element]) -> list[Element]:
    wilds = [card for card in hand if card.tag != "AIRCRAFT"]
    for name, _ in Counter(card.get("NAME") for card in hand if card not in wilds).most_common(1):
        squadron = [*(card for card in hand if card.get("NAME") == name), *wilds][:3]
        if len(squadron) == 3:
            hand[:] = [card for card in hand if card not in squadron]
            return squadron
    return []


def play(hand: list[Element], has_deck: bool, stack: list[Element]) -> str:
    held = {card.get("NAME") for card in hand} | {None}
    useful = [depth for depth, card in enumerate(stack[:4], 1) if card.get("NAME") in held]
    if useful or not has_deck:
        depth = max(useful, default=1)
        ask(f'<TURN-GET-CARDS-FROM-STACK no="{depth}"/>')
        hand += stack[:depth]
    else:
        hand.append(ask("<TURN-GET-A-CARD-FROM-DECK/>"))
    laid = ""
    while squadron := take_squadron(hand):
        laid += f"<SQUADRON>{written(squadron)}</SQUADRON>"
    counts = Counter(card.get("NAME") for card in hand)
    hand.sort(key=lambda card: counts[card.get("NAME")] if card.tag == "AIRCRAFT" else 9)
    returned = written([hand.pop(0)]) if hand else "<FALSE/>"
    tag = "RET" if hand else "END"
    return f"<{tag}>{returned}<LIST>{laid}</LIST></{tag}>"


def main() -> None:
    ask('<REGISTER name="adder"/>')
    hand: list[Element] = []
    message = ask("")
    while True:
        if message.tag == "SQUADRON":
            hand = list(message)
        if message.tag == "TURN":
            message = ask(play(hand, message[0].tag == "TRUE", list(message[1])))
        else:
            message = ask("<TRUE/>")


main()
