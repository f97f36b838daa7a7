"""A bot for Squadron Scramble. Edit `play_turn`."""

import os
import random
import socket
import sys
import xml.etree.ElementTree as xml
from collections.abc import Iterable, Sequence

Card = xml.Element  # <AIRCRAFT NAME="I-16" TAG="2"/>, or a wild: <KEEPEM TAG="5"/>, <VICTORY/>
Squadron = list[Card]


def play_turn(hand: list[Card], turn: "Turn") -> None:
    """Draws once, then finishes. Both calls keep `hand` up to date."""
    depths = range(1, len(turn.stack) + 1)
    going_out = [n for n in depths if len(find_squadrons(hand + turn.stack[:n])[1]) <= 1]
    if going_out:
        turn.draw_from_stack(going_out[0])
    elif len(hand) % 3 == 1 and len(turn.stack) >= 2:
        turn.draw_from_stack(2)  # One card at a time would never empty a hand of 7, 4 or 1.
    elif turn.has_deck:
        turn.draw_from_deck()
    else:
        turn.draw_from_stack(1)

    squadrons, rest = find_squadrons(hand)
    random.shuffle(rest)
    types = [aircraft(card) for card in rest]
    rest.sort(key=lambda card: types.count(aircraft(card)) if aircraft(card) else 100)
    turn.finish(squadrons, attacks=[], discard=rest[0] if rest else None)


def aircraft(card: Card) -> str:
    """The card's type. A wild has none."""
    return card.get("NAME", "")


def find_squadrons(cards: list[Card]) -> tuple[list[Squadron], list[Card]]:
    """The squadrons in `cards`, using as few wilds as it can for each, and the cards left over."""
    squadrons, rest = [], list(cards)
    for real in (3, 2, 1):
        for name in filter(None, map(aircraft, cards)):
            alike = [card for card in rest if aircraft(card) == name]
            wilds = [card for card in rest if not aircraft(card)]
            squadron = alike[:real] + wilds[: 3 - real]
            if len(squadron) == 3:
                squadrons.append(squadron)
                rest = [card for card in rest if card not in squadron]
    return squadrons, rest


# The rest talks to the referee: one XML element a line, each way.


class Referee:
    def __init__(self, host: str, port: int) -> None:
        self.connection = socket.create_connection((host, port))
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.connection.makefile("rb")
        self.seating = {"seat": "0", "seats": "2", "options": ""}
        self.plays: list[xml.Element] = []

    def send(self, message: xml.Element) -> None:
        self.connection.sendall(xml.tostring(message) + b"\n")

    def receive(self) -> xml.Element:
        while (line := self.lines.readline()).startswith(b"<EVENT"):
            event = xml.fromstring(line)
            if event.get("type") == "seat":
                self.seating |= event.attrib
            elif event.get("type") == "options":
                self.seating["options"] = event.attrib["text"]
            elif event.get("type") == "play":
                self.plays.append(event)
        if not line or b" msg=" in line:  # A refusal, a foul, or the end of the match.
            print(line.decode().strip())
            sys.exit()
        return xml.fromstring(line)


class Turn:
    def __init__(self, referee: Referee, message: xml.Element, hand: list[Card]) -> None:
        self.referee, self.hand = referee, hand
        self.seat, self.seats = int(referee.seating["seat"]), int(referee.seating["seats"])
        self.options = dict(each.split("=", 1) for each in referee.seating["options"].split())
        self.last, referee.plays = referee.plays, []  # The turns since your previous one began.
        self.has_deck = message[0].tag == "TRUE"
        self.stack = list(message[1])  # Top first.
        self.allies_bombers = [list(squadron) for squadron in message[2]]
        self.axis_bombers = [list(squadron) for squadron in message[3]]

    def draw_from_deck(self) -> None:
        self.referee.send(element("TURN-GET-A-CARD-FROM-DECK"))
        self.hand.append(self.referee.receive())

    def draw_from_stack(self, count: int) -> None:
        self.referee.send(element("TURN-GET-CARDS-FROM-STACK", no=str(count)))
        self.referee.receive()
        self.hand += self.stack[:count]

    def finish(
        self,
        squadrons: Sequence[Squadron],
        attacks: Sequence[tuple[Squadron, Squadron]],
        discard: Card | None,
    ) -> None:
        """An attack is your fighters and their bombers. `discard` is None if no card is left."""
        for cards in [*squadrons, *(fighters for fighters, _ in attacks)]:
            for card in cards:
                self.hand.remove(card)
        if discard is not None:
            self.hand.remove(discard)
        parts = [element("FALSE") if discard is None else discard, group("LIST", squadrons)]
        parts += [group("ATTACK", attack) for attack in attacks]
        self.referee.send(element("RET" if self.hand else "END", parts))


def element(tag: str, children: Iterable[xml.Element] = (), **attributes: str) -> xml.Element:
    made = xml.Element(tag, attributes)
    made.extend(list(children))
    return made


def group(tag: str, squadrons: Iterable[Squadron]) -> xml.Element:
    return element(tag, (element("SQUADRON", cards) for cards in squadrons))


def main() -> None:
    if "REFEREE_PORT" not in os.environ:
        sys.exit("Start this bot with `referee play`, and keep bot.yml beside it.")
    random.seed(os.environ.get("REFEREE_BOT_SEED"))
    referee = Referee(os.environ.get("REFEREE_HOST", "127.0.0.1"), int(os.environ["REFEREE_PORT"]))
    name = os.environ.get("REFEREE_TOKEN", f"python-{random.randrange(10**6)}")
    referee.send(element("REGISTER", name=name, events="true"))
    hand: list[Card] = []
    while True:
        message = referee.receive()
        if message.tag == "SQUADRON":  # A new battle's hand.
            hand = list(message)
            referee.send(element("TRUE"))
        elif message.tag == "TURN":
            play_turn(hand, Turn(referee, message, hand))
        elif message.tag == "INFORM":  # Our bombers were shot down.
            referee.send(element("TRUE"))


if __name__ == "__main__":
    main()
