"""Scenario triggers: a small Scheme that adds rules to any game that offers a `Census`.

Text is read by `syntax`, and `checker` makes a `tree` of it, which `runtime` runs and `describe`
puts into words.
"""

from referee.engine.triggers.builtins.seat import Event, Timer
from referee.engine.triggers.mission import Mission, mission_of
from referee.engine.triggers.runtime.run import Cycle, Ruling, Run
from referee.engine.triggers.scenario import Scenario, read_scenario

__all__ = [
    "Cycle",
    "Event",
    "Mission",
    "Ruling",
    "Run",
    "Scenario",
    "Timer",
    "mission_of",
    "read_scenario",
]
