"""In a worker: reads all ranked results, rates every version, and chooses the next tables."""

import os
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from referee.admin.contest.formats.base import Table
from referee.admin.contest.ladder.ranking.evidence import Constraints, Evidence
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.store.records import Standing
from referee.admin.contest.store.results import Results


class Field(NamedTuple):
    active: Mapping[int, int]  # The version of each team that plays.
    open: frozenset[int]  # The teams that can still change theirs.


class Question(NamedTuple):
    folder: Path
    sides: tuple[int, ...]
    field: Field
    constraints: Constraints


class Survey(NamedTuple):
    ratings: Mapping[int, Standing]  # By version, under its team's name. The rows come first.
    tables: Sequence[Table]
    seconds: float  # Of the processor.


def survey(question: Question) -> Survey:
    for library in ("OPENBLAS", "OMP"):  # The other cores are the bots'.
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    from referee.admin.contest.ladder.ranking.plan import plan

    started, (active, still_open) = time.process_time(), question.field
    with LadderStore(question.folder) as store, store.database.transaction():
        results, teams = Results(store.database), store.deals.accepted_versions()
        names = {team.id: team.name for team in store.teams.all()}
        replaced = [
            version
            for version in store.deals.tried()
            if teams.get(version) in still_open and active[teams[version]] != version
        ]
        evidence = Evidence(
            question.sides,
            results.rank_by(),
            results.settings().get("lowest-score"),
            rows=list(map(str, sorted(active.values()))),
            teams={str(version): team for version, team in teams.items()},
            played=store.deals.ranked(),
            replaced=list(map(str, replaced)),
            courses=store.deals.courses(),
        )
    standings, tables = plan(evidence, question.constraints)
    ratings = {int(v): row._replace(name=names[teams[int(v)]]) for v, row in standings.items()}
    return Survey(ratings, tables, time.process_time() - started)
