"""OpenSpiel's strings, made fit to send."""

import re
from collections import Counter
from collections.abc import Mapping

from referee.engine.files.errors import printable

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LEDUC_CARDS = re.compile(r"(?m)^(Cards \(public.*\): \S+) (.*)$")


def plain(text: str) -> str:
    """Without terminal colours, and with other control characters written as escapes."""
    return printable(_COLOUR.sub("", text), keep="\n")


def moves_of(strings: Mapping[int, str]) -> dict[str, int]:
    """Each action by its move: one word, with `#` and its number if it is empty or not unique."""
    words = {action: plain(re.sub(r"\s", "_", text)) for action, text in strings.items()}
    uses = Counter(words.values())
    moves = {
        word if word and uses[word] == 1 else f"{word}#{action}": action
        for action, word in words.items()
    }
    if len(moves) < len(words):  # An action's own string looked like a numbered one.
        return {f"{word}#{action}": action for action, word in words.items()}
    return moves


def without_folded_cards(text: str, seat: int) -> str:
    """Between hands, `repeated_leduc_poker` shows every seat's card, even after a fold."""

    def own_card_only(line: re.Match[str]) -> str:
        cards = (card if at == seat else "?" for at, card in enumerate(line[2].split()))
        return " ".join((line[1], *cards))

    return _LEDUC_CARDS.sub(own_card_only, text) if "Fold" in text else text
