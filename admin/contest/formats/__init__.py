"""Who plays whom in a contest."""

from referee.admin.contest.formats.adaptive import Adaptive
from referee.admin.contest.formats.base import Batch, Deal, Format, Plan, Tie
from referee.admin.contest.formats.knockout import Knockout
from referee.admin.contest.formats.round_robin import Gauntlet, RoundRobin
from referee.admin.contest.formats.swiss import Swiss
from referee.admin.series.seating import rotations

__all__ = ["FORMATS", "Batch", "Deal", "Format", "Plan", "Tie", "make_format", "rotations"]

FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (RoundRobin, Swiss, Knockout, Gauntlet, Adaptive)
}


def make_format(name: str, plan: Plan) -> Format:
    return FORMATS[name](plan)
