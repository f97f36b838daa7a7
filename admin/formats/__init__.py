"""Who plays whom in a contest."""

from admin.formats.adaptive import Adaptive
from admin.formats.base import Batch, Deal, Format, Plan, Tie
from admin.formats.knockout import Knockout
from admin.formats.round_robin import Gauntlet, RoundRobin
from admin.formats.seating import rotations
from admin.formats.swiss import Swiss
from engine.errors import InputError, excerpt, suggest

__all__ = ["FORMATS", "Batch", "Deal", "Format", "Plan", "Tie", "make_format", "rotations"]

FORMATS: dict[str, type[Format]] = {
    kind.name: kind for kind in (RoundRobin, Swiss, Knockout, Gauntlet, Adaptive)
}


def make_format(name: str, plan: Plan) -> Format:
    if name not in FORMATS:
        raise InputError(f"unknown format '{excerpt(name)}': {suggest(name, FORMATS)}")
    return FORMATS[name](plan)
