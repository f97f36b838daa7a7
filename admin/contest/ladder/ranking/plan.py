"""One look at the evidence: the standings, and the tables to play next."""

from itertools import islice

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.ranking.evenly import Evenly
from referee.admin.contest.ladder.ranking.evidence import FEWEST_MATCHES, Constraints, Evidence
from referee.admin.contest.ladder.ranking.most_telling import MostTelling
from referee.admin.contest.ladder.ranking.ratings import Strengths, stand
from referee.admin.contest.store.records import Standing

_MOST_REPLACED = 50  # In one plan, whose cost grows with the square of those who may be paired.


def plan(evidence: Evidence, constraints: Constraints) -> tuple[dict[str, Standing], list[Table]]:
    """The most urgent table comes first. There is none when nothing is left to learn."""
    if not evidence.rows:
        return {}, []
    owed = [name for name in evidence.replaced if len(evidence.seats[name]) < FEWEST_MATCHES]
    owed = [name for name in owed if name not in constraints.benched][:_MOST_REPLACED]
    strengths = Strengths(evidence, owed)
    standings = stand(evidence, strengths)
    evenly = evidence.rank_by == "score" or len(evidence.sides) == 1
    chooser = (Evenly if evenly else MostTelling)(evidence, strengths, standings, constraints)
    return standings, list(islice(chooser.tables(), constraints.most))
