"""Scenario triggers: a small Scheme that adds rules to any game that offers a `Census`.

Text goes through `reader` and `checker` to a tree, which `compiler` turns into steps for
`machine`. `run` checks each seat's triggers after every ply, and `verdicts` settles the result.
"""

from referee.engine.triggers.run import Cycle, Run
from referee.engine.triggers.scenario import Scenario, read_scenario
from referee.engine.triggers.seat import Event, Timer
from referee.engine.triggers.verdicts import Ruling

__all__ = ["Cycle", "Event", "Ruling", "Run", "Scenario", "Timer", "read_scenario"]
