"""What a page tells a newcomer about a match: the game's rules, and those of its mission."""

from contextlib import suppress

from referee.admin.match.match import Match
from referee.admin.web.replay.places import cell_names
from referee.engine.how_to_play import how_to_play
from referee.engine.registry import make_game
from referee.engine.triggers import read_scenario
from referee.engine.triggers.describe import describe


def briefing(match: Match) -> list[str]:
    rules, added = how_to_play(match.game, len(match.players)), _mission_rules(match)
    return [*rules, "The mission adds these rules, for every seat:", *added] if added else rules


def _mission_rules(match: Match) -> list[str]:
    """Each with its line, by which a result names it."""
    if match.settings.triggers is None:
        return []
    names = {}
    with suppress(Exception):  # It plays random moves, whose failure must not cost the page.
        names = cell_names(make_game(match.settings.game))
    scenario = read_scenario(match.settings.triggers, match.game, len(match.players))
    return [f"Line {each.line}. {each.text}" for each in describe(scenario, names)]
