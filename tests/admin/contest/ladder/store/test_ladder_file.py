"""ladder.yml, and what may change in it from one run to the next."""

import shutil
from datetime import UTC, datetime

import pytest

from referee.admin.contest.ladder.store import LadderStore
from referee.admin.contest.store.results import Results
from referee.admin.series.store.database import Database
from referee.engine.files.errors import InputError


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"timezone": "Paris"}, "ladder.yml:7: error: no such time zone"),
        ({"timezone": "../etc"}, "ladder.yml:7: error: no such time zone"),
        ({"timezone": None}, "ladder.yml:8: error: '2027-04-01 23:59' has no time zone"),
        ({"freeze": "01/04/2027"}, "ladder.yml:8: error: '01/04/2027' is not a date"),
        ({"freeze": "2027-02-30"}, "ladder.yml:8: error: '2027-02-30' is not a date"),
        ({"roster": None}, "the key 'roster' is missing"),
        ({"roster": "nobody.csv"}, "ladder.yml:4: error: "),
        ({"references": ["builtin:random"]}, "ladder.yml:5: error: 'references': write each as"),
        ({"references": {"easy": None}}, "ladder.yml:6: error: write each player as NAME: SPEC"),
        ({"uploads": {"perday": 3}}, "ladder.yml:10: error: unknown key 'perday'; did you mean"),
        ({"uploads": {"per-day": 0}}, "ladder.yml:10: error: 'per-day' must be at least 1"),
        ({"uploads": {"max-size": 20}}, "ladder.yml:10: error: 'max-size': '20' is not a size"),
        ({"uploads": {"max-size": "2G"}}, "an upload can be at most 500M"),
        ({"check": "none.yml"}, "ladder.yml:9: error: there is no rubric 'none.yml'"),
        ({"seats": 3}, "ladder.yml:9: error: "),
        ({"format": "swiss"}, "ladder.yml:9: error: unknown key 'format'"),
        ({"game": "2048", "rank-by": "wins"}, "ladder.yml:9: error: 2048 is for one player"),
        ({"version": 2}, "upgrade Referee"),
    ],
)
def test_a_mistake_is_told_with_its_line_before_any_folder_is_made(term, keys, words):
    assert words in term.error(**keys)
    assert not term.out.exists()


@pytest.mark.parametrize(
    ("freeze", "zone", "utc"),
    [
        ("2027-03-01 23:59", "Europe/Paris", "2027-03-01 22:59:59"),
        ("2027-04-01 23:59", "Europe/Paris", "2027-04-01 21:59:59"),
        ("2027-04-01", "America/New_York", "2027-04-02 03:59:59"),
        ("2027-04-01 12:00:00 -05:00", None, "2027-04-01 17:00:00"),
    ],
)
def test_the_freeze_is_read_as_a_due_date_is(term, freeze, zone, utc):
    rules = term.open(freeze=freeze, timezone=zone).rules
    assert f"{datetime.fromtimestamp(rules.freeze, UTC):%Y-%m-%d %H:%M:%S}" == utc
    assert rules.shown(rules.freeze).startswith(freeze[:16])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"time": "2s"}, "time: was 1s, is now 2s"),
        ({"game": "tron"}, "game: was othello, is now tron"),
        ({"openings": "random"}, "openings: was not set, is now random"),
    ],
)
def test_a_changed_match_is_refused_and_alters_nothing(term, keys, words):
    term.open()
    term.upload("Ann", "accepted")
    links = term.links()
    term.roster("name", "Zed")
    message = term.error(url="http://elsewhere", **keys)
    assert words in message and "add 'season: 2'" in message
    with LadderStore(term.out) as store:
        assert (len(store.people.all()), store.staff.acts(), term.links()) == (5, [], links)


def test_another_spelling_or_other_limits_are_no_change_of_match(term):
    seed = term.open().database.fact("seed")
    term.upload("Ann", "accepted")
    store = term.open(time="1000ms", uploads={"per-day": 3}, title="Spring")
    assert (store.notices, store.uploads.left(term.team("Ann").id)) == ([], 2)
    assert store.database.fact("seed") == seed


def test_the_match_may_change_until_an_upload_is_accepted(term):
    term.open()
    links, waiting = term.links(), term.upload("Ann")
    store = term.open(time="2s")
    assert (term.links(), store.uploads.waiting()) == (links, [waiting])
    assert term.acts() == ["The file changed time: was 1s, is now 2s"]


def test_a_changed_environment_is_told_and_recorded(term):
    term.open()
    term.upload("Ann", "accepted")
    told = "The file changed 'environment'. Earlier matches still count"
    assert term.open(environment={"max-size": "50M"}).notices == [f"{told}."]
    assert term.acts() == [told]


def test_a_seed_is_said_to_have_no_effect(term):
    store = term.open(seed=7)
    assert "'seed' has no effect" in store.notices[0] and store.database.fact("seed") != 7


def test_a_new_season_keeps_links_and_uploads_and_sets_the_matches_aside(term):
    store = term.open()
    version = term.upload("Ann", data=b"mine")
    store.uploads.judge(version.id, "accepted", "", {"match": 1, "notes": ["kept"]})
    with store.database.writing() as sql:
        sql.execute("INSERT INTO deals VALUES (1, 1, 1, '[]', 0, 2, 0, 0)")
    links, old_seed = term.links(), store.database.fact("seed")

    store = term.open(time="2s", season=2)
    assert (term.links(), term.active("Ann")) == (links, b"mine")
    assert store.database.rows("SELECT * FROM deals") == []
    assert store.uploads.report(version.id) == {"match": None, "notes": ["kept"]}
    assert store.database.fact("seed") != old_seed
    assert term.open(time="2s", season=2).notices == []
    assert "is in 'season: 2' already" in term.error()

    (old := term.folder / "old").mkdir()
    shutil.copy(term.out / "season-1.db", old / "results.db")
    with LadderStore(old) as before:
        assert before.database.rows("SELECT id FROM deals") == [(1,)]
        assert Results(before.database).settings()["time"] == "1s"


def test_references_come_change_and_go(term):
    def field(**references):
        term.open(references=references)
        with Results(term.out) as results:
            return {
                entrant.name: entrant.edition
                for entrant in results.entrants()
                if not entrant.failure
            }

    assert field(easy="builtin:random") == {"easy": 1}
    assert field(easy="builtin:greedy", hard="builtin:greedy") == {"easy": 2, "hard": 1}
    assert field(hard="builtin:greedy") == {"hard": 1}
    assert term.store.notices == ["Off the ladder: easy."]
    assert field(easy="builtin:random") == {"easy": 1}
    assert "ladder.yml:6: error: a team plays as 'Red'" in term.error(references={"Red": "x"})


def test_a_moved_freeze_is_recorded_and_names_those_whom_it_makes_late(term):
    term.open()
    term.upload("Ann", "accepted")
    store = term.open(freeze="2027-02-01")
    moved = "The freeze moved from 2027-04-01 23:59 CEST to 2027-02-01 23:59 CET"
    assert term.acts() == [moved] and store.notices[1].endswith("came after it: Red")
    assert not store.uploads.is_open()
    assert term.open(freeze=None).uploads.is_open()


def test_the_staffs_switch_holds_until_the_file_changes_its_mind(term):
    term.open(public=True).staff.show_public(False)
    assert not term.open(public=True).staff.public()
    assert not term.open(public=False).staff.public()
    assert term.open(public=True).staff.public()


def test_a_ladder_and_a_contest_never_write_in_one_folder(term):
    term.open()
    with pytest.raises(InputError, match="in use by another run"):
        LadderStore(term.out, write=True)
    term.close()
    with pytest.raises(InputError, match="holds ladder results, not contest results"):
        Database(term.out, "contest", write=True)
    term.out = term.folder / "contest"
    Database(term.out, "contest", write=True).close()
    assert "holds contest results, not ladder results" in term.error()
