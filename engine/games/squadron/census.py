"""A war as scenario triggers see it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from referee.engine.census import Census, Vocabulary
from referee.engine.games.squadron.cards import BOMBER, FIGHTER

if TYPE_CHECKING:
    from referee.engine.games.squadron.war import War

VOCABULARY = Vocabulary(units=(FIGHTER, BOMBER, "card"), resources=("cards",))


class WarCensus(Census):
    def __init__(self, war: "War") -> None:
        self._war = war

    def units(self, side: int) -> Mapping[str, int]:
        counts = {FIGHTER: 0, BOMBER: 0, "card": self.resource(side, "cards")}
        for placed in self._war.battle.table:
            if placed.supervisor == side and placed.role != "shot-down":
                counts[placed.aircraft.category] += 1
        return counts

    def resource(self, side: int, name: str) -> int:
        war = self._war
        return len(war.battle.hands[side]) if name == "cards" and side in war.playing else 0

    def score(self, side: int) -> int:
        return self._war.scores[side]

    def kills(self, side: int) -> Mapping[str, int]:
        return {BOMBER: self._war.shot_down[side]}

    def deaths(self, side: int) -> Mapping[str, int]:
        return {BOMBER: self._war.lost[side]}
