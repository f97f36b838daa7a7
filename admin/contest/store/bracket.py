"""A knockout as of its latest match. The stored bracket is that of the last finished batch."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from referee.admin.contest.ratings.played import PlayedMatch
from referee.admin.series.store.database import Database
from referee.engine.seeds import derive

if TYPE_CHECKING:
    from referee.admin.contest.formats import Tie


class Bracket(NamedTuple):
    ties: "list[Tie]"
    places: dict[str, int]


def read_bracket(database: Database, played: Sequence[PlayedMatch]) -> Bracket:
    """Empty in the other formats."""
    if not (stored := database.fact("bracket")):
        return Bracket([], {})
    from referee.admin.contest.formats import Batch, Deal, Plan, Tie
    from referee.admin.contest.formats.knockout import Knockout

    ties = [
        Tie(stage, tuple(players), tuple(points), tuple(through), decided_by)
        for stage, players, points, through, decided_by in stored
    ]
    if not played or all(tie.through for tie in ties):
        return Bracket(ties, database.fact("places") or {})
    with database.transaction() as sql:
        rows = sql.execute("SELECT players, number, unplayed FROM deals WHERE NOT superseded")
        deals = {Deal(tuple(json.loads(table)), number): left for table, number, left in rows}
    settings, matches = database.fact("settings"), [match.ranks() for match in played]
    names = tuple(name for tie in ties if tie.stage == 1 for name in tie.players)
    seeding = tuple(name for name in settings["seeding"] if name in names)
    seed = derive(database.fact("seed"), "pairing")
    knockout = Knockout(Plan(names, matches[0].sides, seed, settings["rounds"], seeding=seeding))
    history = [Batch(list(deals), matches, {deal.key for deal, left in deals.items() if left})]
    return Bracket(knockout.bracket(history), knockout.places(history))
