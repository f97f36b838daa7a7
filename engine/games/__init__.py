"""The built-in games. Each is imported only when it is played."""

import re

GAMES = {
    "squadron": "referee.engine.games.squadron.game:Squadron",
    "hexwar": "referee.engine.games.hexwar.game:Hexwar",
    "chess": "referee.engine.games.chess.game:Chess",
    "othello": "referee.engine.games.othello:Othello",
    "tron": "referee.engine.games.tron:Tron",
    "dilemma": "referee.engine.games.dilemma:Dilemma",
    "2048": "referee.engine.games.twenty48:Twenty48",
    "openspiel": "referee.engine.games.openspiel.game:OpenSpiel",
}

_HEXWAR_SECTION = re.compile(
    r"""^(?: *['"]?(?:Directions|Symbols)|(?i:directions|symbols))['"]? *:""", re.MULTILINE
)


def game_of_rule_file(text: str) -> str:
    """For a YAML file that was named in place of a game."""
    return "hexwar" if _HEXWAR_SECTION.search(text) else "chess"
