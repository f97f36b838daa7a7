from lxml import html

from referee.admin.grading.fest import run_fest
from referee.admin.grading.rubric import read_course
from referee.admin.grading.run import Lists
from referee.admin.series.workers import Workers
from tests.admin.grading.classroom import ADDER, COURSE, rows, write, write_rubric
from tests.support import referee, referee_json


def test_points_for_faults_found_and_cases_survived(tmp_path):
    timing, cheating = (
        (COURSE / "cases/admin" / name).read_text()
        for name in ("draws-twice.xml", "returns-a-stranger.xml")
    )
    files = {
        "=sound/tester.py": (ADDER / "tester.py").read_text(),
        "=sound/tests/a.xml": timing,
        "=sound/tests/b.xml": cheating,
        "=sound/tests/copy.xml": cheating,
        "lazy/tester.sh": "echo '<TIMING msg=\"always\"/>'",
        "lazy/tests/a.xml": timing,
        "lazy/tests/wrong.xml": timing.replace("TIMING", "CONTRACT"),
        "no admin/tests/b.xml": cheating,
    }
    write(tmp_path / "class", files)
    write(tmp_path, {"rubric.yml": "game: squadron\nfest: {found: 6, survived: 4}\n"})
    words = "fest", "rubric.yml", "class", "--out", "out", "-j1"
    found = referee_json(*words, cwd=tmp_path)["fest"]
    assert [(r["name"], r["cases"], r["found"], r["survived"]) for r in found] == [
        ("=sound", 2, 6, 4),
        ("lazy", 1, 0, 0),
        ("no admin", 1, 6, 0),
    ]
    assert rows(tmp_path / "out/fest-matrix.csv") == [
        ["admin", "'=sound", "lazy", "no admin"],
        ["'=sound", "0", "0", "0"],
        ["lazy", "1", "0", "1"],
        ["no admin", "", "", ""],
    ]
    page = html.parse(tmp_path / "out/fest.html")
    links = page.xpath("//td[@class='flaw']/a/@href")
    named = [page.xpath(f"string(//li[@id='{link[1:]}']/code)") for link in links]
    assert named == ["tests/b.xml"] * 2

    write(tmp_path, {"class/no admin/tests/b.xml": timing})
    assert "wrong.xml" in referee(*words, cwd=tmp_path).stdout
    assert rows(tmp_path / "out/fest.csv")[3][:4] == ["no admin", "1", "0", "0.0"]


def test_an_admin_that_hangs_is_not_given_every_case(tmp_path):
    case = (COURSE / "cases/admin/draws-twice.xml").read_text()
    files = {f"a/tests/{n}.xml": f"{case}<!-- {n} -->" for n in range(7)}
    files |= {"a/tester.sh": "echo '<TIMING msg=\"\"/>'", "b/tester.sh": "exec sleep 20"}
    write(tmp_path / "class", files)
    course = read_course(write_rubric(tmp_path, time="50ms", startup="200ms"))
    fest = run_fest(course, tmp_path / "class", tmp_path / "out", Lists(), Workers(jobs=1))
    assert [(row.survived, row.failed) for row in fest.rows] == [(0, [0, None]), (0, [None] * 2)]
    assert "ran out of time on the first 5 cases" in fest.rows[1].notes[0]


def test_breaking_ones_own_admin_does_not_pay(tmp_path):
    timing, cheating = (
        (COURSE / "cases/admin" / name).read_text()
        for name in ("draws-twice.xml", "returns-a-stranger.xml")
    )
    always = "echo '<{} msg=\"always\"/>'".format
    files = {"a/tests/a.xml": timing, "b/tests/b.xml": cheating, "c/tests/a.xml": timing}
    # Only b's case exposes c's admin, and only a's and c's expose b's.
    files |= {"b/tester.sh": always("CHEATING"), "c/tester.sh": always("TIMING")}
    files |= {"a/broken.sh": always("CONTRACT")}
    write(tmp_path / "class", files)
    write(tmp_path, {"rubric.yml": "game: squadron\nfest: {found: 6, survived: 4}\n"})
    write(tmp_path, {"mend.csv": "student,check,run,reason\na,fest,sh broken.sh,Misnamed\nx,,,\n"})
    words = "fest", "rubric.yml", "class", "--out", "out", "-j1"
    without = referee_json(*words, cwd=tmp_path)["fest"][0]
    broken = referee_json(*words, "--overrides", "mend.csv", cwd=tmp_path)["fest"][0]
    assert (without["failed"], broken["failed"]) == ([None] * 3, [1, 1, 1])
    assert without["total"] == broken["total"] == 3


def test_one_answer_and_copied_cases_earn_nothing(tmp_path):
    case = '<CHEATING game="othello"><MOVE text="{}"/></CHEATING>'.format
    files = {
        "idle/tester.sh": "cat >/dev/null; echo '<CHEATING/>'",
        "idle/tests/a.xml": case("a1").replace("><", ">\n<!-- Mine. --><"),
        "partly/tester.sh": "if grep -q 'text=\"a2\"'; then echo '<CHEATING/>'; fi",
        "partly/tests/a.xml": case("h8"),
        "writer/tests/a.xml": case("a2"),
        "writer/tests/b.xml": case("h1"),
    }
    write(write(tmp_path, {"given.xml": case("a1")}) / "class", files)
    given = {"name": "Admin", "kind": "tester-cases", "cases": "given.xml", "points": 1}
    course = read_course(write_rubric(tmp_path, given, game="othello", options={}))
    idle, partly, _ = run_fest(
        course, tmp_path / "class", tmp_path / "out", Lists(), Workers(1)
    ).rows
    assert (idle.cases, idle.total, idle.failed, partly.survived) == (1, 0, [0, 0, 0], 2.5)
    assert idle.notes == [
        "tests/a.xml: it earns nothing, as it is the same as the course's given.xml",
        "its admin gives one answer whatever it is shown",
    ]
