"""What a page tells a newcomer about a match: the game's rules, and those of its mission."""

from contextlib import suppress
from typing import TYPE_CHECKING

from referee.admin.match.match import Match
from referee.admin.match.settings import MatchSettings
from referee.admin.web.replay.places import cell_names
from referee.engine.how_to_play import how_to_play
from referee.engine.registry import make_game

if TYPE_CHECKING:
    from referee.engine.triggers.describe import Description


def briefing(match: Match) -> list[str]:
    seats = len(match.players)
    # A result names a trigger by its line.
    added = [f"Line {each.line}. {each.text}" for each in mission_rules(match.settings, seats)]
    rules = how_to_play(match.game, seats)
    return [*rules, "The mission adds these rules, for every seat:", *added] if added else rules


def mission_heading(settings: MatchSettings) -> dict[str, str]:
    if settings.triggers is None:  # Then the language of triggers need not be loaded.
        return {"title": "", "description": ""}
    from referee.engine.triggers import mission_of

    return mission_of(settings.triggers)._asdict()


def mission_rules(settings: MatchSettings, seats: int) -> "list[Description]":
    """In words, with the cells named as on the board."""
    if settings.triggers is None:
        return []
    from referee.engine.triggers import read_scenario
    from referee.engine.triggers.describe import describe

    names = {}
    with suppress(Exception):  # It plays random moves, whose failure must not cost the page.
        names = cell_names(make_game(settings.game))
    return describe(read_scenario(settings.triggers, None, seats), names)
