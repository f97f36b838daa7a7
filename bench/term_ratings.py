"""What it costs a ladder to rate a whole term, and whether its intervals hold.

Method. A store is filled with the results of 200 teams, which improve by 30 Elo a version on
average. Each new version plays 20 deals against active versions chosen by lot, and the
winners are drawn from the true strengths. One survey then reads the store, rates every version and
chooses 100 tables, as the ladder's worker does. The figure is the ratio of its processor time for
a term to that for a tenth of one. Without `--full`, a term is 1,000 versions and not 5,000.
"""

import argparse
import json
import random
import resource
import tempfile
from pathlib import Path
from statistics import fmean

from bench.measure import report
from referee.admin.contest.ladder.opening import open_ladder
from referee.admin.contest.ladder.ranking.evidence import Constraints
from referee.admin.contest.ladder.setup import read_ladder
from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.ladder.work.survey import Field, Question, Survey, survey
from referee.admin.series.statistics import expected_share

TEAMS, DEALS = 200, 20


def fill(store: LadderStore, versions: int) -> tuple[dict[int, int], dict[int, float]]:
    """Each team's active version, and each version's true strength."""
    chance, teams = random.Random(1), [team.id for team in store.teams.all()]
    active = {team: version for version, team in enumerate(teams, 1)}
    truth = {version: chance.gauss(0, 250) for version in active.values()}
    owners, deal = {version: team for team, version in active.items()}, -1
    with store.database.writing() as sql:
        for version in range(1, versions + 1):
            if version not in owners:
                owners[version] = team = chance.choice(teams)
                truth[version] = truth[active[team]] + chance.gauss(30, 80)
                active[team] = version
            query = """INSERT INTO versions (id, team, number, arrived, digest, size, state)
                VALUES (:id, :team, :id, 0, '', 0, 'accepted')"""
            sql.execute(query, {"id": version, "team": owners[version]})
            for rival in chance.sample(sorted(set(active.values()) - {version}), DEALS):
                deal, pair = deal + 2, [version, rival]
                sql.execute("INSERT INTO deals VALUES (?, 1, ?, '[]', 0, 0, 0, 0)", (deal, deal))
                row = deal, json.dumps(pair), f"{chance.getrandbits(128):x}"
                sql.execute("INSERT INTO ladder_deals VALUES (?, 'ranked', NULL, ?, ?)", row)
                for match in (deal, deal + 1):
                    won = chance.random() < expected_share(truth[version] - truth[rival])
                    add_match(store, match, deal, pair if won else pair[::-1], owners)
    return active, truth


def add_match(
    store: LadderStore, match: int, deal: int, order: list[int], owners: dict[int, int]
) -> None:
    sql = store.database.sql
    sql.execute(
        "INSERT INTO matches VALUES (?, ?, 0, 0, '', ?, '', NULL, 0)", (match, deal, " " * 400)
    )
    for seat, version in enumerate(order):
        row = match, seat, seat, seat + 1, "defeat" if seat else "victory"
        sql.execute("INSERT INTO seats VALUES (?, ?, '', ?, ?, 0, ?, NULL, NULL, NULL, 0)", row)
        seated = match, seat, owners[version], version
        sql.execute("INSERT INTO appearances VALUES (?, ?, ?, ?, 'ranked')", seated)


def surveyed(folder: Path, versions: int) -> tuple[Survey, float]:
    """With the share of the table's intervals that hold the truth."""
    (folder / "roster.csv").write_text("name\n" + "".join(f"T{n}\n" for n in range(TEAMS)))
    (file := folder / "ladder.yml").write_text("game: othello\nroster: roster.csv\n")
    with open_ladder(read_ladder(file), out := folder / str(versions), "http://localhost") as store:
        active, truth = fill(store, versions)
    found = survey(Question(out, (0, 1), Field(active, frozenset()), Constraints(100)))
    rows = {version: found.ratings[version] for version in active.values()}
    shift = fmean(row.rating - truth[version] for version, row in rows.items())
    return found, fmean(row.low <= truth[v] + shift <= row.high for v, row in rows.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true")
    sizes = (500, 5000) if parser.parse_args().full else (TEAMS, 1000)
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for versions in sizes:
            found, held = surveyed(Path(folder), versions)
            seconds.append(found.seconds)
            size = f"{versions:,} versions, {2 * DEALS * versions:,} matches"
            print(f"{size}: {found.seconds:.1f} s; {held:.0%} of the table's intervals hold")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MiB")
    growth, ratio = sizes[1] / sizes[0], seconds[1] / seconds[0]
    what = f"A survey of {growth:g} times the term"
    report(what, f"{ratio:.1f} times the cost", f"at most {1.5 * growth:g}", ratio <= 1.5 * growth)


if __name__ == "__main__":
    main()
