"""Uploads and challenges, their limits, and what the staff can do about them."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Barrier

import pytest

from referee.admin.contest.ladder.store import limits
from referee.admin.contest.ladder.store.records import Refusal
from referee.admin.contest.store.results import Results


def at_once(act, times):
    """What the calls that were not refused gave."""
    start = Barrier(times)

    def attempt(number):
        start.wait()
        with suppress(Refusal):
            return act(number)

    with ThreadPoolExecutor(times) as threads:
        return [done for done in threads.map(attempt, range(times)) if done]


def test_an_upload_is_kept_as_it_came(term):
    store = term.open()
    store.changed.clear()
    files = {"../../bot.py": b"\xff\0", "/etc/x": b"", "same": b"\xff\0"}
    version = store.uploads.add(term.who("Bo"), files)
    assert store.changed.is_set()
    uploads = term.open().uploads
    assert uploads.waiting() == [version] and uploads.files(version.id) == files
    assert (version.number, version.arrived, version.by, version.size) == (1, term.now, "Bo", 4)
    written = uploads.write_files(version.id, term.folder / "work")
    assert {name: path.read_bytes() for name, path in written.items()} == files
    assert {path.parent for path in written.values()} == {term.folder / "work"}
    assert uploads.find(version.team, 10**30) is None


def test_what_is_no_upload_is_refused_and_costs_nothing(term):
    uploads, ann = term.open(uploads={"max-size": "1K"}).uploads, term.who("Ann")
    assert term.refusal(uploads.add, ann, {"a": bytes(1000), "b": bytes(25)}).reason == "size"
    assert term.refusal(uploads.check, ann.team, 1025).reason == "size"
    assert term.refusal(uploads.add, ann, {}).reason == "invalid"
    assert term.refusal(term.upload, "staff").reason == "invalid"
    assert uploads.left(ann.team) == 10
    assert uploads.add(ann, {"a": bytes(1024)}).number == 1


def test_the_quota_is_a_teams_and_follows_the_local_day_when_clocks_change(term):
    term.open(uploads={"per-day": 2})
    term.set_time("2027-03-28 00:00+01:00")
    term.upload("Ann", "rejected"), term.upload("Bo")
    refusal = term.refusal(term.upload, "Ann")
    assert (refusal.reason, refusal.retry_after) == ("quota", 23 * 3600)
    assert "from 2027-03-29 00:00 CEST" in refusal.message
    assert term.upload("Cy").number == 1
    term.set_time("2027-03-28 23:59:59+02:00")
    term.refusal(term.upload, "Ann")
    term.now += 1
    assert term.upload("Ann").number == 3


def test_our_failure_costs_no_quota_and_yet_cannot_fill_the_disk(term):
    uploads = term.open(uploads={"per-day": 1}).uploads
    for _ in range(limits.UNJUDGED_PER_HOUR):
        term.upload("Ann", "unjudged", b"the same")
        term.now += 60
    assert uploads.left(term.team("Ann").id) == 1
    refusal = term.refusal(term.upload, "Ann")
    assert refusal.reason == "rate"
    term.now += refusal.retry_after
    assert term.upload("Ann").number == limits.UNJUDGED_PER_HOUR + 1


def test_an_unjudged_upload_is_tried_again_while_it_could_become_active(term):
    uploads = term.open().uploads
    working = term.upload("Ann", "accepted", b"0")
    _, last = (term.upload("Ann", "unjudged", data) for data in (b"1", b"2"))
    term.upload("Ann", "rejected", b"3")
    assert [each.id for each in uploads.worth_another_try()] == [last.id]
    assert uploads.left(last.team) == 8
    uploads.judge(last.id, "accepted", "It works.")
    uploads.judge(last.id, "unjudged", "Too late.")
    assert (term.active("Ann"), uploads.left(last.team)) == (b"2", 7)
    assert uploads.worth_another_try() == []

    term.upload("Ann", "unjudged", b"4")
    uploads.choose(term.store.people.of_team(working.team)[0], working.number)
    assert uploads.worth_another_try() == []


def test_the_rate_is_limited(term):
    term.open(uploads={"per-day": 1000})
    assert len(at_once(lambda n: term.upload("Ann", data=b"%d" % n), 24)) == limits.PER_MINUTE
    assert term.refusal(term.upload, "Bo").retry_after == 60
    term.now += 60
    term.upload("Bo")


def test_threads_cannot_beat_a_quota(term):
    store = term.open(uploads={"per-day": 3}, challenges={"per-day": 1})
    stored = at_once(lambda n: term.upload("Ann", "accepted", b"%d" % n), 16)
    assert sorted(version.number for version in stored) == [1, 2, 3]
    assert store.uploads.get(term.team("Ann").active).number == 3
    others = term.upload("Cy", "accepted").team, term.upload("Di", "accepted").team
    asked = at_once(lambda n: store.challenges.ask(term.who("Ann"), others[n % 2]), 16)
    assert set(asked) == set(store.challenges.waiting()) and len(set(asked)) == 1


def test_an_upload_sent_again_is_not_doubled_even_past_the_quota_and_the_freeze(term):
    term.open(uploads={"per-day": 2})
    (first,) = set(at_once(lambda _: term.upload("Ann", data=b"1", key="k"), 8))
    second = term.upload("Bo", data=b"2")
    term.set_time("2027-05-01 00:00+00:00")
    assert term.upload("Ann", data=b"1", key="k") == first
    assert term.upload("Bo", data=b"2") == second
    assert term.refusal(term.upload, "Ann", data=b"3", key="k").reason == "closed"


def test_rejected_files_get_another_trial_later(term):
    term.open()
    term.upload("Ann", "rejected", b"flaky")
    assert term.upload("Ann", data=b"flaky").number == 1
    term.now += 600
    assert term.upload("Ann", data=b"flaky").number == 2


def test_only_a_newer_version_that_works_replaces_the_active_one(term):
    uploads = term.open().uploads
    slow = term.upload("Ann", data=b"slow")
    good = term.upload("Ann", "accepted", b"good")
    bad, _ = term.upload("Ann", "rejected"), term.upload("Ann", "unjudged")
    uploads.judge(slow.id, "accepted", "")
    uploads.judge(bad.id, "accepted", "a second verdict")
    assert term.active("Ann") == b"good" and uploads.get(bad.id).state == "rejected"
    (row,) = (row for row in term.store.teams.overview() if row.team.id == good.team)
    assert (row.active.number, row.latest.number, row.failed.number) == (2, 4, 4)
    assert [account.name for account in row.people] == ["Ann", "Bo"]


def test_an_upload_that_was_overtaken_on_its_way_does_not_replace_the_later_one(term):
    uploads, arrived = term.open().uploads, term.now
    term.now += 1
    later = term.upload("Ann", data=b"later")
    term.now += 1
    term.upload("Bo", "accepted", b"earlier", arrived=arrived)
    assert term.active("Ann") == b"earlier"
    uploads.judge(later.id, "accepted", "")
    assert term.active("Ann") == b"later"


def test_a_clock_that_is_set_back_holds_no_upload_back(term):
    term.open()
    term.upload("Ann", "accepted")
    term.now -= 3600
    term.upload("Ann", "accepted", b"new")
    assert term.active("Ann") == b"new"


def test_a_teams_latest_word_decides_what_is_active(term):
    uploads, ann = term.open().uploads, term.who("Ann")
    term.upload("Ann", "accepted", b"one"), term.upload("Ann", "rejected")
    waiting = term.upload("Ann", data=b"three")
    for number in 2, 3, 4, 0:
        assert term.refusal(uploads.choose, ann, number).reason == "invalid"
    uploads.choose(ann, 1)
    uploads.judge(waiting.id, "accepted", "")
    assert term.active("Ann") == b"one"
    assert term.upload("Ann", data=b"three").number == 3 and term.active("Ann") == b"three"
    term.upload("Ann", data=b"four")
    uploads.choose(ann, 1)
    term.upload("Ann", "accepted", b"four")
    assert term.active("Ann") == b"four"


def test_the_time_of_arrival_decides_at_the_freeze(term):
    uploads = term.open().uploads
    term.upload("Ann", "accepted")
    term.set_time("2027-04-02 00:00+02:00")
    refusal = term.refusal(term.upload, "Ann")
    assert refusal.reason == "closed" and "2027-04-01 23:59 CEST" in refusal.message
    term.upload("Ann", "accepted", b"just in time", arrived=term.now - 0.01)
    assert term.refusal(uploads.choose, term.who("Ann"), 1).reason == "closed"
    assert term.active("Ann") == b"just in time"


def test_sending_the_latest_again_changes_nothing_after_the_freeze(term):
    store = term.open()
    term.upload("Ann", "accepted", b"one"), term.upload("Ann", "accepted", b"two")
    store.uploads.choose(term.who("Ann"), 1)
    store.staff.freeze()
    term.upload("Ann", data=b"two")
    assert term.active("Ann") == b"one"


def test_each_teams_first_upload_waits_before_any_teams_second(term):
    uploads = term.open().uploads
    for person in "Ann", "Ann", "Bo", "Cy", "Cy", "Di":
        term.upload(person)
    order = [f"{version.name} {version.number}" for version in uploads.waiting()]
    assert order == ["Red 1", "Blue 1", "Di 1", "Red 2", "Blue 2", "Red 3"]


def test_an_extension_is_one_teams_and_outlasts_an_early_freeze(term):
    staff, red = term.open().staff, term.team("Ann").id
    for text in "tomorrow", "2027-03-31":
        assert term.refusal(staff.extend, red, text).reason == "invalid"
    staff.extend(red, "2027-04-03")
    staff.freeze(), staff.freeze()
    term.open()
    assert term.refusal(term.upload, "Cy").reason == "closed"
    term.store.staff.freeze(False)
    term.upload("Cy")
    term.set_time("2027-04-03 23:59:59+02:00")
    term.upload("Ann"), term.refusal(term.upload, "Cy")
    term.store.staff.extend(red, " ")
    term.refusal(term.upload, "Ann")
    assert term.acts() == [
        "Extended the deadline of Red to 2027-04-03 23:59 CEST",
        "Froze the ladder",
        "Undid the early freeze",
        "Removed the extension of Red",
    ]


def test_a_pause_outlasts_a_restart_and_takes_uploads(term):
    term.open().staff.pause()
    assert term.open().staff.paused() and term.upload("Ann").state == "waiting"
    term.store.staff.pause(False)
    assert term.acts() == ["Paused the ladder", "Resumed the ladder"]
    (last,) = term.store.staff.acts(1)
    assert [act.text for act in term.store.staff.acts(before=last.id)] == ["Paused the ladder"]


def test_a_withdrawal_can_be_undone(term):
    store = term.open()
    red, _ = term.upload("Ann", "accepted", b"red").team, term.upload("Cy", "accepted")
    waiting, challenge = term.upload("Ann"), store.challenges.ask(term.who("Cy"), red)
    store.staff.withdraw(red)
    results = Results(store.database)
    assert [entrant.name for entrant in results.entrants()] == ["Blue", "Di", "easy"]
    assert term.refusal(term.upload, "Ann").reason == "closed" and store.uploads.waiting() == []
    assert store.challenges.get(challenge.id).state == "dropped"
    assert store.challenges.left(challenge.team) == 20
    store.staff.withdraw(red, False)
    assert len(results.entrants()) == 4 and store.uploads.waiting() == [waiting]
    assert (term.active("Ann"), term.acts()) == (b"red", ["Withdrew Red", "Brought back Red"])
    assert term.refusal(store.staff.withdraw, 999).reason == "invalid"


@pytest.mark.parametrize(("frozen", "allowed"), [(False, ["easy", "Blue"]), (True, ["easy"])])
def test_whom_a_team_may_challenge(term, frozen, allowed):
    store, ann = term.open(), term.who("Ann")
    assert "Upload a bot" in term.refusal(store.challenges.ask, ann, 1).message
    term.upload("Ann", "accepted"), term.upload("Cy", "accepted")
    store.staff.freeze(frozen)
    assert [team.name for team in store.challenges.opponents(ann.team)] == allowed
    for team in store.teams.all():
        if team.name in allowed:
            assert store.challenges.ask(ann, team.id).opponent_version == team.active
        else:
            term.refusal(store.challenges.ask, ann, team.id)


def test_a_challenge_that_we_drop_costs_no_quota(term):
    challenges, ann = term.open(challenges={"per-day": 1}).challenges, term.who("Ann")
    term.upload("Ann", "accepted")
    easy = term.store.teams.named("easy").id
    challenges.end(challenges.ask(ann, easy).id, "dropped")
    challenges.end(challenges.ask(ann, easy).id, "played")
    assert term.refusal(challenges.ask, ann, easy).reason == "quota"
    term.now += 12 * 3600
    assert challenges.ask(ann, easy).state == "waiting"
    refusal = term.refusal(term.open(challenges={"per-day": 0}).challenges.ask, ann, easy)
    assert refusal.message == "This ladder has no challenges."
