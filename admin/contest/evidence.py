"""Finds an example of a foul to show."""

from typing import NamedTuple

from referee.admin.contest.store.results import Results


class Example(NamedTuple):
    match: int
    turn: int
    message: str  # Without the bot's stderr.
    evidence: str


def first_foul(results: Results, name: str, rule: str) -> Example | None:
    """None while the only ones are in deals that are not yet published."""
    for match in results.matches(name, fouls=True):
        for player in match.result["players"]:
            if player["name"] == name and (foul := player["foul"]) and foul["rule"] == rule:
                sentence = foul["message"].partition("\n")[0]
                return Example(match.id, foul["turn"], sentence, foul["evidence"])
    return None
