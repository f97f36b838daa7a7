from collections import defaultdict

import pytest

from tests.admin.contest.ladder.work.conftest import saying
from tests.support import referee


def test_a_term_from_first_upload_to_freeze(course):
    (course.folder / "hard").mkdir()
    (course.folder / "hard/run.sh").write_bytes(saying(5)["run.sh"])
    course.open(references={"hard": "hard"}).start(jobs=2)
    store = course.store
    weak, _, _ = course.upload("Ann", 1), course.upload("Bo", 3), course.upload("Cy", 3)
    table = course.rest()
    assert (table["hard"].rank, table["Ann"].rank) == (1, 4)
    assert all(10 <= row.played < 60 for row in table.values())  # They repeat themselves.

    store.staff.pause()
    course.rest()
    passing, strong = course.upload("Ann", 4), course.upload("Ann", 9)
    course.wait(lambda: len(course.runner.activity().waiting) == 2)
    assert not course.runner.activity().running
    store.staff.withdraw(course.who("Cy").team, True)
    course.wait(lambda: len(store.table.rows()) == 3)
    met_cy = len(course.matches(team=course.who("Cy").team))
    store.staff.pause(False)
    assert list(course.rest()) == ["Ann", "hard", "Bo"]
    assert len(course.matches(team=course.who("Cy").team)) == met_cy
    ratings = [store.table.rating(version.id) for version in (weak, passing, strong)]
    assert all(row.played >= 10 and row.low < row.rating < row.high for row in ratings)
    assert ratings[0].rating < ratings[1].rating < ratings[2].rating
    history = store.table.history(weak.team)
    assert (history[0].version, history[-1].version, history[-1].rank) == (weak.id, strong.id, 1)

    store.staff.pause()
    course.rest()
    course.upload("Bo", 0)
    frozen = course.upload("Bo", 6)
    store.staff.freeze(True)
    store.database.now = lambda now=store.database.now: now() + 5
    before = len(course.matches("ranked"))
    store.staff.pause(False)
    practice = store.challenges.ask(course.who("Ann"), store.teams.named("hard").id)
    assert list(course.rest()) == ["Ann", "Bo", "hard"]
    since = {seat.version for match in course.matches("ranked")[before:] for seat in match.seats}
    assert since == {strong.id, frozen.id, store.teams.named("hard").active}
    assert store.challenges.get(practice.id).state == "played"
    assert store.table.rating(strong.id).played == len(course.matches("ranked", version=strong.id))
    referee("verify", course.out, "--game", course.folder / "digits.py")


@pytest.mark.parametrize("seats", [1, 2])
def test_scores_and_no_deal_for_a_version_that_could_have_seen_it(course, seats):
    """Across rotations, trials, challenges, a restart and a backup that is put back."""
    keys = {"seats": seats, "rank-by": "score"}
    course.open(**keys).start(jobs=2)
    course.upload("Ann", 3), course.upload("Bo", 5)
    course.rest()
    course.store.challenges.ask(course.who("Ann"), course.who("Bo").team)
    course.rest()
    referee("export", course.out, "--backup", course.folder / "backup.db")
    shown = []
    for restored in (False, True):
        if restored:
            course.close()
            (course.folder / "backup.db").replace(course.out / "results.db")
            course.open(**keys).start(jobs=2)
        course.upload("Ann", 6)
        table = course.rest()
        versions = {v.id: v for team in (1, 2) for v in course.store.uploads.of_team(team)}
        shown += [
            (m, [versions[s.version] for s in m.seats if s.version]) for m in course.matches()
        ]
    assert [(name, round(row.score)) for name, row in table.items()] == [("Ann", 6), ("Bo", 5)]
    assert len(course.matches("challenge")) == 2

    first_shown, deals = {}, defaultdict(set)
    for each, _ in sorted(shown, key=lambda pair: pair[0].match.finished):
        first_shown.setdefault(each.match.result.seed, each.match.finished)
        deals[each.match.result.seed].add(each.match.deal)
    assert len(deals) > 10 and all(len(ids) == 1 for ids in deals.values())
    for each, seated in shown:
        assert all(version.arrived < first_shown[each.match.result.seed] for version in seated)


def test_stand_ins_fill_the_seats_that_the_teams_cannot(course):
    course.open(seats=3).upload("Ann", 3), course.upload("Bo", 5)
    table = course.start().rest()
    assert list(table) == ["Bo", "Ann"] and table["Bo"].wins == table["Bo"].played >= 10
    names = {player.name for player in course.matches("ranked")[-1].match.result.players}
    assert names == {"Ann", "Bo", "stand-in"}


def test_old_logs_make_room_and_results_stay(course):
    course.open(**{"keep-logs": "6K"}).start(jobs=2)
    course.upload("Ann", 1), course.upload("Bo", 2)
    assert course.rest()["Bo"].played >= 10
    kept = [match.has_log for match in course.matches("ranked")]
    assert not kept[0] and kept[-1]
    assert 3000 < course.store.database.value("SELECT sum(length(xml)) FROM logs") <= 6 * 1024
