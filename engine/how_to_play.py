"""A game in a few lines, for someone who meets it on a page."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import singledispatch

from referee.engine.board import BoardGame
from referee.engine.files.errors import printable
from referee.engine.game import Game
from referee.engine.kinds import ScoredGame, UnlistedGame
from referee.engine.options import option_text


class ExplainedGame(BoardGame):
    """Explains itself in replays and at a person's seat."""

    @abstractmethod
    def how_to_play(self, seats: int) -> str | Sequence[str]:
        """The aim, a turn and the end, as plain text: a list of lines, or one text with lines."""


def how_to_play(game: Game, seats: int) -> list[str]:
    """Never empty. For the rules of one deal, give the game of that deal."""
    given = own_explanation(game, seats) or ()
    lines = given.splitlines() if isinstance(given, str) else map(str, given)
    return _tidied(lines) or _tidied([str(game.summary), *known_facts(game, seats)])


@singledispatch  # Not a method, which a member of a user's game might have the name of.
def own_explanation(game: Game, seats: int) -> str | Sequence[str]:
    return game.how_to_play(seats) if isinstance(game, ExplainedGame) else ()


@singledispatch
def reason_in_words(game: Game, reason: str) -> str:
    """Why a match ended, with the sides named as its pictures name them."""
    return reason


def known_facts(game: Game, seats: int) -> list[str]:
    """What can be told of any game from what it declares."""
    sides = len(set(game.sides(seats)))
    players = "It is played alone." if seats == 1 else f"{seats} players take part"
    if seats > 1:
        players += f", in {sides} teams." if sides < seats else "."
    facts = [players]
    if isinstance(game, ScoredGame) and game.rank_by == "score":
        facts.append("Play for your own score: the higher, the better.")
    if game.hidden:
        facts.append("Part of the game is hidden: a player sees only what their seat may know.")
    if isinstance(game, UnlistedGame):
        facts.append("A move may be free text, which is typed.")
    if isinstance(game, BoardGame) and (reasons := game.illegal_reasons):
        facts.append(f"A move is illegal if: {'; '.join(map(str, reasons.values()))}.")
    for option in game.options:
        if (value := game.settings.get(option.name)) not in (None, ""):
            facts.append(f"{option.name} = {option_text(value)}. {option.help}")
    return facts


def _tidied(lines: Iterable[str]) -> list[str]:
    return [text for line in lines if (text := printable(" ".join(line.split())))]
