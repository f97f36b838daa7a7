"""What keeps a long term small: the budget for logs, and the thinning of histories."""

import os

import pytest

from referee.admin.contest.ladder.store.log_budget import LogBudget
from referee.admin.contest.store.records import Archive, Standing
from referee.admin.match.result import CalledFoul, PlayerResult, Result
from referee.admin.series.fixtures import Finished


def accepted(course, person):
    version = course.upload(person, 1)
    course.store.uploads.judge(version.id, "accepted", "")
    return version


def store_match(course, budget, version, size, purpose="ranked", foul=None):
    result = Result("digits", 0, 1, [PlayerResult(version.name, 1, 0, "victory", foul)])
    deal = course.store.deals.add_deal(purpose, [version])
    match = Finished(result, "none", 0, Archive([], log := os.urandom(size)))
    course.store.deals.add_match(deal, 0, [version], match)
    budget.count(log)
    return deal


@pytest.mark.parametrize("size", [700, 2100, 9000])
def test_the_file_grows_only_by_its_results_once_the_logs_fill_their_budget(course, size):
    def bytes_after(count, size, name, keep):
        course.out = course.folder / name
        database = course.open(seats=1, **{"keep-logs": keep, "rank-by": "score"}).store.database
        budget, version = LogBudget(database), accepted(course, "Ann")
        for _ in range(count):
            store_match(course, budget, version, size)
            budget.trim()
        return database.value("PRAGMA page_count") * database.value("PRAGMA page_size")

    for_logs = bytes_after(600, size, "logs", "100K") - bytes_after(600, 0, "bare", "1G")
    assert 60 * 1024 < for_logs < 110 * 1024


def test_the_least_wanted_logs_go_first(course):
    database = course.open(seats=1, **{"keep-logs": "100K", "rank-by": "score"}).store.database
    old, new, budget = accepted(course, "Ann"), accepted(course, "Ann"), LogBudget(database)
    foul = CalledFoul("CHEATING", "a-rule", 1, "")
    kinds = [(new, "challenge", None), (new, "ranked", None), (old, "ranked", foul)]
    matches = [store_match(course, budget, v, 20_000, *rest) for v, *rest in kinds]
    matches += [store_match(course, budget, old, 20_000) for _ in range(4)]
    database.now = lambda now=database.now: now() + 3600
    budget.trim()
    kept = [course.store.matches.get(number).has_log for number in matches]
    assert kept == [True, True, True, False, False, False, True]


def test_a_history_ends_at_the_present_and_stays_short(course):
    store, version = course.open().store, accepted(course, "Ann")
    start = store.database.now()
    for hour in range(1000):
        store.database.now = lambda hour=hour: start + 3600 * hour
        row = Standing(1, "Ann", hour, 0, 9, None, 10 + hour, 0, 0, 0, 0, None, 0, 0, 0, False)
        store.table.update({version.id: row}, {version.team: version.id})
    values = [point.value for point in store.table.history(version.team)]
    assert (values[0], values[-1]) == (0, 999) and 20 < len(values) < 40
