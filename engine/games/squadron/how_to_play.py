"""Squadron Scramble in a few lines, with the points and limits in force."""

from collections.abc import Mapping
from typing import Any


def squadron_rules(settings: Mapping[str, Any]) -> list[str]:
    exchange = (
        "After drawing, you may take a wild from any face-up squadron, by giving the aircraft "
        "that it stands in for."
    )
    battles = "1 battle" if settings["battles"] == 1 else f"{settings['battles']} battles"
    wild = settings["wild-card"] or "nothing"
    return [
        "A squadron is three cards of one aircraft. Wilds (★) may stand in for one or two.",
        "On your turn, draw the top card of the deck, or any number of cards from the top of the "
        "stack. Lay down squadrons and attack, if you like. Then return one card to the stack.",
        "To attack, play a squadron of fighters (✈) against a squadron of the other alliance's "
        "bombers (◆) that someone else has laid down: Allies against Axis, or Axis against "
        "Allies. Both squadrons become yours, and are safe.",
        *([exchange] if settings["exchange"] else []),
        "You go out when your hand is empty at the end of your turn. That ends the battle. It "
        f"also ends when the cards run out, or after {settings['battle-turns']} turns.",
        f"Then each of your squadrons scores: fighters {settings['fighter-squadron']}, bombers "
        f"{settings['bomber-squadron']}. Each card in your hand costs: a fighter "
        f"{settings['fighter-card']}, a bomber {settings['bomber-card']}, a wild {wild}.",
        f"The match ends when someone has {settings['target']} points, or after {battles}. The "
        "highest total wins.",
    ]
