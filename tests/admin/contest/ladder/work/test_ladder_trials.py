import io
import shutil
import zipfile

import pytest

from referee.admin.contest.ladder.store.checks import CheckResults
from referee.admin.grading.upload_checks import upload_checks
from referee.engine.files.errors import InputError
from tests.admin.contest.ladder.work.conftest import saying
from tests.support import referee, referee_json


def test_each_upload_is_told_its_fate_and_only_a_working_one_plays(course):
    environment = {"languages": {"zz": {"suffixes": "zz", "run": "zzlang {main}"}}}
    course.open(environment=environment).start(jobs=2)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("mine/run.sh", saying(2)["run.sh"])
    good = course.verdict(course.upload("Ann", {"bot.zip": packed.getvalue()}))
    assert good.state == "accepted"

    cheat = course.verdict(course.upload("Ann", "x"))
    assert cheat.state == "rejected"
    assert "fouled in turn 1" in cheat.message and "say a digit" in cheat.message
    report = course.store.uploads.report(cheat.id)
    assert course.log(report["match"]).cases[0] == report["case"]
    (course.folder / "case.xml").write_text(report["case"])
    referee("test", "case.xml", "--game", "digits.py", cwd=course.folder)

    second = {"bot.py": b"def choose_move(state, turn):\n    return ['1'][turn.seat]\n"}
    lopsided = course.verdict(course.upload("Ann", second))
    assert lopsided.state == "rejected" and "in seat 1 (crashed)" in lopsided.message
    report = course.store.uploads.report(lopsided.id)
    assert course.log(report["match"]).cases[1] == report["case"]

    damaged = course.verdict(course.upload("Ann", {"bot.zip": packed.getvalue()[:40]}))
    assert (damaged.state, course.store.uploads.report(damaged.id)["match"]) == ("rejected", None)
    if shutil.which("cc"):
        broken = course.verdict(course.upload("Ann", {"bot.c": b"int main() { return oops; }"}))
        assert broken.state == "rejected"
        assert "oops" in course.store.uploads.report(broken.id)["build_output"]

    left = course.store.uploads.left(good.team)
    unclear = course.verdict(course.upload("Ann", {"bot.zz": b"hello"}))
    assert "'zzlang' is needed" in unclear.message
    assert (unclear.state, course.store.uploads.left(good.team)) == ("unjudged", left)
    assert str(course.out) not in unclear.message + damaged.message

    assert course.store.teams.get(good.team).active == good.id
    assert course.rest()["Ann"].played == 10  # Alone, it meets stand-ins, which have no row.
    assert len(course.store.table.rows()) == 1 and not course.troubles()
    rows = referee_json("standings", course.out)["standings"]
    assert [(row["rank"], row["name"], row["forfeit"]) for row in rows] == [
        (1, "Ann", None),
        *((2, name, "it has no accepted version") for name in ("Bo", "Cy", "Di")),
    ]


def test_trials_go_by_turns_and_before_challenges_and_those_before_ranked_matches(course):
    course.open(references={"easy": "builtin:random"}).start()
    course.verdict(course.upload("Cy", 1))
    (held := course.folder / "held").touch()
    first = course.upload("Ann", 8)
    course.wait(lambda: course.runner.activity().stage(first.id) == "trial")
    before = len(course.matches())
    course.store.challenges.ask(course.who("Cy"), course.store.teams.named("easy").id)
    later = [course.upload(name, 1) for name in ("Ann", "Ann", "Ann", "Bo", "Di", "Di")]
    course.wait(lambda: sum(w.kind == "build" for w in course.runner.activity().waiting) == 6)
    queue = [work.names[0] for work in course.runner.activity().waiting[:3]]
    assert queue == ["Ann", "Bo", "Di"]  # First the other seat of the trial that has begun.

    held.unlink()
    course.wait(lambda: len(course.matches()) > before + 16)
    order = course.matches()[before:]
    trials = [match.match.result.players[0].name for match in order[:14:2]]
    assert trials == ["Ann", "Bo", "Di", "Ann", "Di", "Ann", "Ann"]
    assert [match.purpose for match in order[13:17]] == ["trial", *["challenge"] * 2, "ranked"]
    assert course.store.teams.get(first.team).active == later[2].id


RUBRIC = """
game: digits.py
time: 60s
startup: 60s
seed: 5
checks:
  - {name: Clean, kind: clean-play, matches: 2, against: strong, points: 4}
  - {name: Wins, kind: win-rate, matches: 2, max-matches: 2, against: strong, points: 6}
  - {name: Secret, kind: player-cases, cases: not-even-here, points: 9, hidden: true}
"""


def test_visible_checks_run_in_slices_and_hidden_ones_never(course):
    (course.folder / "rubric.yml").write_text(RUBRIC)
    (course.folder / "strong").mkdir()
    (course.folder / "strong/run.sh").write_bytes(saying(9)["run.sh"])
    course.open(check="rubric.yml")
    course.start(checker=upload_checks(course.ladder)._replace(seconds=0.02))
    rejected, version = course.upload("Ann", "x"), course.upload("Ann", 1)
    course.rest()
    results = CheckResults(course.store.database)
    marks, page = results.get(version.id), results.page(version.id).decode()
    assert [(c["name"], c["score"]) for c in marks["checks"]] == [("Clean", 4), ("Wins", 0)]
    assert (marks["score"], marks["points"]) == (4, 10)
    assert marks["checks"][1]["losses"][0]["reason"]
    assert "Wins" in page and "Secret" not in page + str(marks) and "idden" not in str(marks)
    assert results.get(rejected.id) is None
    assert not list((course.out / ".work").iterdir())


def test_a_bad_reference_or_rubric_is_refused_at_the_start(course):
    (course.folder / "empty").mkdir()
    with pytest.raises(InputError, match=r"ladder.yml.*the reference 'hard' cannot run"):
        course.open(references={"hard": "empty"}).start()
    (course.folder / "rubric.yml").write_text("game: digits.py\nchecks: [{name: A, kind: no}]")
    with pytest.raises(InputError, match=r"rubric\.yml"):
        upload_checks(course.open(check="rubric.yml").ladder)
