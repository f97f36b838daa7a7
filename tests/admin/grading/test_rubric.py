from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from referee.admin.classlist.handin import Handin
from referee.admin.classlist.join import join
from referee.admin.classlist.roster import read_roster
from referee.admin.grading.gradebook.overrides import Overrides, SetPoints, read_overrides
from referee.admin.grading.rubric import load_rubric, read_course, read_course_for_class
from referee.engine.files.errors import InputError
from referee.engine.files.units import parse_date
from tests.admin.grading.classroom import COURSE, FIXTURES, STARTS, write, write_rubric

DUE = datetime(2027, 3, 2, 4, 59, 59, tzinfo=UTC)


@pytest.fixture(scope="module")
def rubric():
    return load_rubric(read_course(FIXTURES / "rubric.yml"))


def overrides(path, rubric):
    return read_overrides(path, rubric, join([], read_roster(FIXTURES / "roster.csv").people))


def test_the_fixture_and_the_example_read(rubric):
    assert (rubric.points, rubric.late.due, rubric.checks[1].hidden) == (25.5, DUE, True)
    assert rubric.checks[1].settings.time.seconds == 2
    assert load_rubric(read_course(COURSE / "rubric.yml")).points == 100


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("name: b, kind: winrate, points: 1", "did you mean 'win-rate'"),
        ("name: b, points: 1", "no 'kind'"),
        ("name: b, kind: starts", "'points' is missing"),
        ("name: b, kind: starts, points: -1", "at least 0"),
        ("name: A, kind: starts, points: 1", "two checks"),
        ("name: b, Kind: Win_Rate, points: 1, atleast: 1", "did you mean 'at-least'"),
        ("name: b, kind: win-rate, points: 1, at-least: 60", "60%"),
        ("name: b, kind: win-rate, points: 1, zero-at: 70%", "below 'at-least'"),
        ("name: b, kind: win-rate, points: 1, against: 'builtin:rando'", "'random'"),
        ("name: b, kind: win-rate, points: 1, against: dead.py", "cannot run"),
        ("name: b, kind: player-cases, points: 1, cases: nowhere", "no such file"),
        ("name: b, kind: test-suite, points: 1, folder: ../x", "inside each submission"),
        ("name: b, kind: scenario, points: 1", "needs 'triggers'"),
        ("name: b, kind: win-rate, points: 1, precision: 2%", "in points"),
        ("name: b, kind: win-rate, points: 1, precision: 0", "at least 0.01"),
        ("name: b, kind: clean-play, points: 1, max-matches: 20", "limit for 'precision'"),
        ("name: b, kind: clean-play, points: 1, openings: none.epd", "none.epd"),
        ("name: b, kind: clean-play, points: 1, openings: random, position: x", "not both"),
        ("name: b, kind: win-rate, points: 1, game: 2048", "cannot be lost"),
        ("name: b, kind: win-rate, points: 1, game: openspiel/tiny_hanabi", "cannot be lost"),
        ("name: b, kind: score, points: 1", "'at-least' is missing"),
        ("name: b, kind: score, points: 1, at-least: -5", "below 'at-least'"),
        ("name: b, kind: score, points: 1, at-least: 5, game: 2048, against: x", "alone"),
        ("name: b, kind: ladder, points: 3, rungs: [{against: x, points: 1}]", "add up to 1"),
        ("name: b, kind: ladder, against: x, rungs: [{against: x, points: 1}]", "under 'rungs'"),
        ("name: b, kind: starts, points: 1, seats: 9", "not 9"),
        ("name: b, kind: standing, points: 1, contest: no, low: a, high: b", "must be text"),
    ],
)
def test_a_mistake_in_a_check_is_given_its_line(tmp_path, check, message):
    text = f"game: squadron\nchecks:\n- {{name: a, kind: starts, points: 1}}\n- {{{check}}}\n"
    write(tmp_path, {"rubric.yml": text, "dead.py": "raise SystemExit(1)"})
    with pytest.raises(InputError, match=message) as raised:
        load_rubric(read_course(tmp_path / "rubric.yml"))
    assert raised.value.line == 4


def test_an_instructors_case_must_be_right(tmp_path):
    wrong = (COURSE / "cases/admin/draws-twice.xml").read_text().replace("TIMING", "CHEATING")
    write(tmp_path, {"wrong.xml": wrong})
    check = {"name": "a", "kind": "tester-cases", "cases": "wrong.xml", "points": 1}
    with pytest.raises(InputError, match=r"wrong\.xml.*our own admin fails"):
        load_rubric(read_course(write_rubric(tmp_path, check)))


def test_a_newer_rubric_is_refused(tmp_path):
    with pytest.raises(InputError, match="upgrade"):
        read_course(write_rubric(tmp_path, STARTS, version=2))


def test_without_a_sandbox_grading_must_be_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.admin.match.config.choose_tier", lambda asked: "none")
    path = write_rubric(tmp_path, STARTS)
    read_course_for_class(path, {"sandbox": "none"})
    with pytest.raises(InputError, match="--sandbox none"):
        read_course_for_class(path, {})


@pytest.mark.parametrize(
    ("minutes", "extension", "share"),
    [
        (15, None, None),
        (16, None, 0.1),
        (24 * 60, None, 0.1),
        (24 * 60 + 1, None, 0.2),
        (30 * 24 * 60, None, 1.0),
        (3 * 24 * 60, timedelta(days=2), 0.1),
        (3 * 24 * 60, DUE + timedelta(days=3), None),
    ],
)
def test_each_day_begun_costs_its_share(rubric, minutes, extension, share):
    handin = Handin("a", Path(), submitted=DUE + timedelta(minutes=minutes))
    penalty = rubric.late.penalty(handin, extension)
    assert (penalty and penalty.share) == share


def test_a_bare_late_mark_is_one_day(rubric):
    handin = Handin("a", Path(), late=True)
    assert rubric.late.penalty(handin, None).share == 0.1
    assert rubric.late.penalty(handin, timedelta(hours=1)) is None


@pytest.mark.parametrize("text", ["2027-03-01 23:59", "01/03/2027", "2027-02-30 10:00 Z"])
def test_a_doubtful_date_is_refused(text):
    with pytest.raises(InputError):
        parse_date(text, None)


def test_the_overrides_fixture_reads(rubric):
    assert overrides(FIXTURES / "overrides.csv", rubric) == {
        "Sample Adder": Overrides(
            {"Starts": SetPoints(2.5, "Appeal upheld, in part")}, SetPoints(1200.5, "Settled")
        ),
        "Zoë <&>": Overrides(extension=timedelta(days=2)),
        "O'Neil, J": Overrides(extension=DUE + timedelta(days=3)),
    }


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Sample Addr,Starts,1,,why", "did you mean 'Sample Adder'"),
        ("adder,Start,1,,why", "did you mean 'Starts'"),
        ("adder,Starts,6,,why", "only 5 points"),
        ("adder,Starts,+1,,why", "without a sign"),
        ("adder,Starts,1,,", "'reason'"),
        ("adder,Starts,,,why", "either"),
        (",Starts,1,,why", "names nobody"),
    ],
)
def test_a_bad_override_is_given_its_line(tmp_path, rubric, row, message):
    write(tmp_path, {"o.csv": f"student,check,points,extension,reason\n{row}\n"})
    with pytest.raises(InputError, match=f":2: .*{message}"):
        overrides(tmp_path / "o.csv", rubric)
