"""An admin for one turn without attacks: it reads a case, and prints a foul or the results."""

import sys
from typing import NoReturn
from xml.etree.ElementTree import Element, fromstring, tostring


def foul(kind: str, why: str) -> NoReturn:
    print(f'<{kind} msg="{why}"/>')
    sys.exit()


def key(card: Element) -> tuple[str, str, str]:
    return card.tag, card.get("NAME", ""), card.get("TAG", "")


turn, first_hand, *draws, done = (e for e in map(fromstring, sys.stdin) if e.tag != "OPTION")
deck, stack = list(turn[0]), list(turn[1])
if len(draws) != 1:
    foul("TIMING", "a turn has one draw")
number = draws[0].get("no")
if number is None and not deck:
    foul("CONTRACT", "the deck is empty")
if number is not None and not (number.isdigit() and 1 <= int(number) <= len(stack)):
    foul("CONTRACT", "the stack has no such number of cards")
hand = [key(card) for card in (*first_hand, *(stack[: int(number)] if number else deck[:1]))]

returned, squadrons = done[0], done[1]
for card in (returned, *(card for squadron in squadrons for card in squadron)):
    if key(card) in hand:
        hand.remove(key(card))
    elif card.tag != "FALSE":
        foul("CHEATING", "that card is not in the hand")
for squadron in squadrons:
    if len(squadron) != 3 or len({card.get("NAME") for card in squadron} - {None}) != 1:
        foul("CHEATING", "a squadron is three of one type")
if (done.tag == "END") == bool(hand):
    foul("CHEATING", "END is for an empty hand, and RET for any other")

print("<FALSE/>" if hand else "<TRUE/>")
print(tostring(returned, "unicode"), tostring(squadrons, "unicode"))
print(f'<STACK NO="{number}"/>' if number else "<DECK/>", "<ATTACKS/>")
