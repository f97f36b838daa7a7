import shutil

from referee.admin.contest.ladder.work import queue
from tests.admin.contest.ladder.work.conftest import saying
from tests.support import referee


def test_uploads_that_make_us_fail_block_nobody_and_count_against_nobody(course):
    course.open(references={"easy": "builtin:random"}).start()
    sly = course.verdict(course.upload("Cy", 7))
    course.store.staff.pause()
    course.stop()
    course.store.forget_matches()
    (broken := course.folder / "broken").touch()  # Now it fails us as the second to move.
    course.store.staff.pause(False)
    stuck = course.start().upload("Ann", 13)
    course.upload("Ann", 2), course.upload("Bo", 1)
    course.wait(lambda: "playing version 1 of Cy" in course.troubles())
    course.wait(lambda: [row.played >= 10 for row in course.store.table.rows()] == [1, 1, 1, 0])
    assert course.verdict(stuck).state == "unjudged"
    trouble = course.troubles()["the trial of version 1 of Ann"]
    assert trouble.team == stuck.team and "a fault in the game" in trouble.message
    assert course.store.uploads.left(stuck.team) == 99
    assert not course.matches("ranked", version=sly.id)
    assert sum("the trial of version 1 of Ann" in line for line in course.notices) == 1
    voided = course.store.troubles.often_voided()[sly.team]
    assert voided.matches >= 3 and "a fault in the game" in voided.message

    left = course.store.challenges.left(stuck.team)
    challenge = course.store.challenges.ask(course.who("Ann"), sly.team)
    course.wait(lambda: course.store.challenges.get(challenge.id).state == "dropped")
    assert course.store.challenges.left(stuck.team) == left

    broken.unlink()
    course.stop(), course.start()
    course.wait(lambda: course.store.table.rows()[0].name == "Cy")
    assert not any(row.fouls for row in course.store.table.rows())


def test_an_upload_that_we_fail_gets_an_answer_and_plays_once_we_are_mended(course):
    (broken := course.folder / "broken").touch()
    environment = {"languages": {"zz": {"suffixes": "zz", "run": "zzlang {main}"}}}
    course.open(environment=environment).start()
    failed, foreign = course.upload("Ann", 7), course.upload("Bo", {"bot.zz": saying(1)["run.sh"]})
    assert [course.verdict(each).state for each in (failed, foreign)] == ["unjudged"] * 2
    assert "fault in the game" not in course.verdict(failed).message
    course.store.staff.freeze()
    broken.unlink()
    course.wait(lambda: course.store.teams.get(failed.team).active == failed.id)

    environment["languages"]["zz"]["run"] = "sh {main}"
    course.open(environment=environment).start()
    course.wait(lambda: course.store.teams.get(foreign.team).active == foreign.id)
    assert list(course.rest()) == ["Ann", "Bo"]


def test_a_deal_in_which_the_game_fails_does_not_hold_an_upload_back(course):
    game = course.folder / "digits.py"
    unlucky = """
        if os.path.exists(HERE + "/armed"):
            os.rename(HERE + "/armed", f"{HERE}/bad-{seed}")
        assert not os.path.exists(f"{HERE}/bad-{seed}")
        return Round(seats)"""
    game.write_text(game.read_text().replace("\n        return Round(seats)", unlucky))
    course.open().start().rest()
    (course.folder / "armed").touch()
    assert course.verdict(course.upload("Ann", 1)).state == "accepted"
    assert any("trial of version 1 of Ann failed" in line for line in course.notices)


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
    assert len(course.matches("trial", version=version.id)) == 2 and not course.troubles()


def test_a_busy_host_rejects_nobody_and_still_ranks(course, monkeypatch):
    """A host cannot be made to starve one match, so the results are marked as they come back."""
    finish = queue.Queue._finish

    def starved(self, job, reply):
        if job.place == "match" and (played := reply.value):
            played = played._replace(result=played.result._replace(starved=True))
            reply = reply._replace(value=played)
        finish(self, job, reply)

    monkeypatch.setattr(queue.Queue, "_finish", starved)
    course.open().start()
    assert course.verdict(course.upload("Ann", 1)).state == "accepted"
    assert course.verdict(course.upload("Bo", "x")).state == "unjudged"
    assert course.rest()["Ann"].played == 10 and not course.troubles()
    printed = referee("standings", course.out).stdout
    assert "Starved: 10 of 10" in printed and "--replay-starved" not in printed
