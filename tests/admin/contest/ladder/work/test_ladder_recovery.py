import shutil

from referee.admin.contest.ladder.work import dealer, ranked, trials
from tests.admin.contest.ladder.work.conftest import saying


def test_uploads_that_make_us_fail_block_nobody_and_count_against_nobody(course):
    (broken := course.folder / "broken").touch()
    course.open().start()
    stuck = course.upload("Ann", 13)
    course.upload("Ann", 2), course.upload("Bo", 1)
    sly = course.upload("Cy", 7)  # It passes its trial, and then fails us as the second to move.
    course.wait(lambda: "playing version 1 of Cy" in course.troubles())
    course.wait(lambda: [row.played >= 10 for row in course.store.table.rows()] == [1, 1, 0])
    trouble = course.troubles()["the trial of version 1 of Ann"]
    assert trouble.team == stuck.team and "a fault in the game" in trouble.message
    assert course.store.uploads.get(stuck.id).state == "waiting"
    assert course.store.uploads.left(stuck.team) == 99
    assert not course.matches("ranked", version=sly.id)
    assert sum("the trial of version 1 of Ann" in line for line in course.notices) == 1

    left = course.store.challenges.left(stuck.team)
    challenge = course.store.challenges.ask(course.who("Ann"), sly.team)
    course.wait(lambda: course.store.challenges.get(challenge.id).state == "dropped")
    assert course.store.challenges.left(stuck.team) == left

    broken.unlink()
    course.stop(), course.start()
    course.wait(lambda: course.store.table.rows()[0].name == "Cy")
    assert not any(row.fouls for row in course.store.table.rows())


def test_it_goes_on_after_a_pruned_cache_and_a_full_disk(course, monkeypatch):
    monkeypatch.setenv("REFEREE_CACHE", str(cache := course.folder / "cache"))
    reads_its_move = saying("$(cat move.txt || echo 0)")
    course.open().start()
    course.upload("Ann", reads_its_move | {"move.txt": b"5"}), course.upload("Bo", 1)
    course.rest()
    for file in cache.rglob("move.txt"):
        file.unlink()
    course.upload("Bo", 2)
    table = course.rest()
    assert table["Ann"].wins == table["Ann"].played >= 20

    shutil.rmtree(cache)
    course.fill_disk()
    version = course.upload("Bo", 3)
    course.wait(lambda: any("disk is full" in each.message for each in course.troubles().values()))
    course.fill_disk(False)
    table = course.rest()
    assert table["Ann"].wins == table["Ann"].played >= 30 and not table["Bo"].fouls
    assert len(course.matches("trial", version=version.id)) == 1 and not course.troubles()


def test_a_starved_match_counts_against_nobody(course, monkeypatch):
    """A host cannot be made to starve one match, so the results are marked as they come back."""
    starving, offer = [True], dealer.Dealer.offer

    def marking(self, dealt, whole, vet=lambda played: None):
        def marked(played):
            vet(played._replace(result=played.result._replace(starved=starving[0])))

        return offer(self, dealt, whole, marked)

    monkeypatch.setattr(dealer.Dealer, "offer", marking)
    monkeypatch.setattr(ranked, "_BARRED_FOR", 0.1)
    course.open().start()
    assert course.verdict(course.upload("Ann", 1)).state == "accepted"
    course.wait(lambda: "a ranked match" in course.troubles())
    course.wait(lambda: course.troubles()["a ranked match"].times > 6)
    assert course.troubles()["a ranked match"].message == trials.STARVED
    assert not course.matches("ranked")
    starving[0] = False
    assert course.rest()["Ann"].played == 10 and not course.troubles()
