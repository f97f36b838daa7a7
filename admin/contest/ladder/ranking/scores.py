"""Every version's mean score."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain
from statistics import fmean

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.ranking.evidence import Evidence, sorted_table
from referee.admin.contest.ratings.opposition import allow_for_opposition
from referee.admin.contest.ratings.played import PlayedMatch
from referee.admin.contest.ratings.scores import Counted, MeanScore, ScoreTable
from referee.admin.series.scores import FoulRule


class Scores:
    """A row's score is from its matches against today's field, since what a bot scores may depend
    on whom it meets. Any other version's is the mean of all its matches."""

    def __init__(self, evidence: Evidence) -> None:
        played, field = evidence.played, set(evidence.field)
        rule = FoulRule(evidence.lowest_score) if evidence.rank_by == "score" else None
        if rule:
            for match in played:
                rule.add(match.seats)
        else:  # Only the rows show a score that is not the measure.
            played = [match for match in played if any(s.name in field for s in match.seats)]
        self._overall = self._today = ScoreTable(played, rule, lambda *_: {})
        if rule and len(evidence.sides) > 1:
            today = [match for match in played if all(s.name in field for s in match.seats)]
            self._today = ScoreTable(today, rule, partial(_as_in_a_round_robin, len(field)))
        self._scored = set(evidence.teams) if rule else field

    def mean(self, name: str) -> MeanScore:
        if name not in self._scored:
            return MeanScore()
        today = self._today.mean(name)
        return self._overall.mean(name) if today.score is None else today

    def chance_above(self, name: str, rival: str) -> float | None:
        return self._today.chance_above(name, rival)


def _as_in_a_round_robin(
    players: int, played: Sequence[PlayedMatch], scores: Counted
) -> dict[str, float]:
    """A bot that has sat at every table needs no model: each table just counts the same."""
    by_table: dict[str, dict[Table, list[float]]] = defaultdict(lambda: defaultdict(list))
    for match, row in zip(played, scores, strict=True):
        table = sorted_table([seat.name for seat in match.seats])
        for seat, score in zip(match.seats, row, strict=True):
            by_table[seat.name][table].append(score)
    tables = math.comb(players - 1, len(played[0].seats) - 1)
    allowances = allow_for_opposition(played, scores)
    for name, own in by_table.items():
        if len(own) == tables:
            allowances[name] = fmean(map(fmean, own.values())) - fmean(chain(*own.values()))
    return allowances
