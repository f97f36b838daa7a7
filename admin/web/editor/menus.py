"""The menus for one game. What they offer comes from the language's tables and the vocabulary."""

from collections.abc import Iterable
from typing import Any

from referee.admin.web.editor.rules import (
    ACTIONS,
    CONDITIONS,
    SYNONYMS,
    parameters,
    written_argument,
)
from referee.admin.web.replay.places import Board
from referee.engine.census import Vocabulary
from referee.engine.game import Game
from referee.engine.triggers import limits, phrases
from referee.engine.triggers.builtins import GameFunction
from referee.engine.triggers.builtins.arguments import (
    GROUPS,
    OPERATORS,
    PLAYERS,
    ArgumentReader,
    word_for,
)
from referee.engine.triggers.syntax import TOKEN, TriggerError, read

Choices = list[tuple[str, str]]  # A value and its label.

# The label in the menu, and the sentence in which each {} stands for the next argument.
_WORDING = {
    "if-unit": ("Units owned", "{} has {} {} {}"),
    "if-kills": ("Units destroyed", "{} has destroyed {} {} {}"),
    "if-deaths": ("Units lost", "{} has lost {} {} {}"),
    "if-near-unit": ("Next to a unit", "{} has {} {} {} {}"),
    "if-near": ("In a place", "{} has {} {} {} in {}"),
    "if-rescued-near-unit": ("Rescued, next to a unit", "{} has {} {} rescued {} next to {}"),
    "if-resource": ("Resources", "{} has {} {} {}"),
    "if-score": ("Score", "{} has {} {} points"),
    "if-opponents": ("Opponents left", "{} has {} {} opponents left"),
    "if-elapsed": ("Plies played", "{} {} plies have been played"),
    "if-timer": ("Timer", "this seat's timer shows {} {} plies"),
    "this-player": ("Which seat", "this is {}"),
    "action-victory": ("Win", "this seat wins"),
    "action-defeat": ("Lose", "this seat loses"),
    "action-draw": ("Draw", "the match is drawn"),
    "add-message": ("Show a message", "{}"),
    "play-file": ("Play a sound", "from the file {}"),
    "action-set-timer": ("Set the timer", "to {} plies, to count {}"),
    "action-start-timer": ("Start the timer", ""),
    "action-stop-timer": ("Stop the timer", ""),
}
_LEADS = {
    "": ("", "", ""),
    "-most": ("More than any opponent", ": most", " and more than any opponent"),
    "-least": ("Fewer than any opponent", ": fewest", " and fewer than any opponent"),
}
_GROUP_LABELS = {
    "all": "of any kind",
    "any": "of some one kind",
    "units": "units, not buildings",
    "buildings": "buildings",
}
_ANCHOR_LABELS = {"all": "anything", "units": "any unit", "buildings": "any building"}
# Not the first kind of unit, of which a condition may never hold: no fighter is shot down.
_DEFAULTS = {"UNIT": "all", "OPERATOR": ">=", "QUANTITY": "1", "SECONDS": "10", "TEXT": ""}


def menus_for(game: Game | None, board: Board | None) -> dict[str, Any]:
    vocabulary = game.vocabulary() if game else None
    reader = ArgumentReader(vocabulary)
    choices = _choices(vocabulary or Vocabulary(), _seats(game))
    middle = board.middle() if board else (0, 0)
    defaults = {parameter: each[0][0] for parameter, each in choices.items()}
    defaults |= _DEFAULTS | {"LOCATION": "{} {}".format(*middle)}
    return {
        "conditions": _entries(CONDITIONS.values(), reader),
        "actions": _entries(ACTIONS.values(), reader),
        "choices": choices,
        "defaults": defaults,
    }


def _entries(commands: Iterable[GameFunction], reader: ArgumentReader) -> list[dict[str, Any]]:
    by_name = {command.name: command for command in commands}
    entries = []
    for lead, (section, label_end, sentence_end) in _LEADS.items():
        for family, (label, sentence) in _WORDING.items():
            if command := by_name.get(family + lead):
                entry = {"name": command.name, "section": section, "label": label + label_end}
                entry |= {"sentence": sentence + sentence_end, "refusal": _refusal(command, reader)}
                entries.append({**entry, "parameters": parameters(command.name)})
    return entries


def _refusal(command: GameFunction, reader: ArgumentReader) -> str:
    try:
        if command.needs:
            command.needs(reader)
    except TriggerError as error:
        return error.message
    return ""


def _seats(game: Game | None) -> Choices:
    return [(str(n), f"seat {n}") for n in range(max(game.seats) if game else limits.PLAYERS)]


def _choices(game: Vocabulary, seats: Choices) -> dict[str, Choices]:
    groups = [group for group in GROUPS if group not in SYNONYMS["UNIT"]]
    owned = _named("unit-", [*game.units, *game.buildings])
    landmarks = _named("unit-", game.landmarks)
    anchors = [*landmarks, *owned, *((g, _ANCHOR_LABELS[g]) for g in groups if g != "any")]
    operators = [each for each in OPERATORS if each not in SYNONYMS["OPERATOR"]]
    return {
        "PLAYER": [*((player, phrases.PLAYERS[player]) for player in PLAYERS), *seats],
        "SEAT": seats,
        "OPERATOR": [(operator, phrases.AMOUNTS[operator]) for operator in operators],
        "UNIT": [*owned, *((group, _GROUP_LABELS[group]) for group in groups)],
        "OTHER-UNIT": anchors,
        "UNIT-OR-LOCATION": [(word, f"next to {label}") for word, label in anchors],
        "RESOURCE": [*_named("", game.resources), *phrases.RESOURCES.items()],
        "INCREASING": [("0", "down"), ("1", "up")],
    }


def _named(prefix: str, names: Iterable[str]) -> Choices:
    """Leaves out a name that the language cannot spell, such as one with a bracket."""
    words = {prefix + word_for(name): name.replace("-", " ") for name in names}
    return [(word, label) for word, label in words.items() if _is_symbol(word)]


def _is_symbol(word: str) -> bool:
    source = written_argument("UNIT", word)
    try:
        return bool(read(source)) and TOKEN.findall(source) == ["'", word]
    except TriggerError:
        return False
