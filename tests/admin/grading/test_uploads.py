"""From a course system's download, by way of the overrides file, to what is uploaded."""

from datetime import UTC, datetime, timedelta
from zipfile import ZipFile

import pytest

from referee.admin.grading.rubric import load_rubric, read_course
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import (
    STARTS,
    grade,
    rows,
    shell_bot,
    totals,
    write,
    write_rubric,
    zip_of,
)
from tests.support import referee, referee_json

SHEET = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),"
    "Feedback als Kommentar\n"
    'Teilnehmer/in1,Eva Lund,,Wrens,,"4,00",-,\n'
    'Teilnehmer/in2,Gil Ortiz,,Terns,,"4,00",-,\n'
    'Teilnehmer/in3,Kai Ito,,Terns,,"4,00",-,\n'
)


def test_moodle_teams_through_an_appeal(tmp_path):
    files = {
        "Wrens_2_assignsubmission_file/run.sh": "exit",
        "Terns_1_assignsubmission_file/run.sh": shell_bot(),
    }
    write(tmp_path / "class", files)
    appeals = "student,points,reason\nKai Ito,3,PRIVATE\n"
    write(tmp_path, {"sheet.csv": SHEET, "appeals.csv": appeals})
    write_rubric(tmp_path, STARTS)
    assert "skips any total above its 4" in grade(tmp_path, "sheet.csv").notices[-1]
    header, *first = rows(tmp_path / "out/moodle-worksheet.csv")
    assert (header[0], header[2:4]) == ("ID", ["Bewertung", "Zuletzt geändert (Bewertung)"])
    assert [(row[0][-3:], *row[2:4]) for row in first] == [
        ("in1", "0", ""),
        ("in2", "5", ""),
        ("in3", "5", ""),
    ]

    uploaded = datetime.now(UTC).replace(microsecond=0)
    grade(tmp_path, overrides="appeals.csv")
    grade(tmp_path)  # A later run must not forget that the mark has yet to be uploaded.
    _, *second = rows(tmp_path / "out/moodle-worksheet.csv")
    assert second[:2] == first[:2] and second[2][2] == "3"
    assert datetime.fromisoformat(second[2][3].replace(" UTC", "Z")) >= uploaded
    with ZipFile(tmp_path / "out/feedback-moodle.zip") as returned:
        pages = {name.partition("_assign")[0]: returned.read(name) for name in returned.namelist()}
    assert pages.keys() == {"Wrens_2", "Terns_1"} and b"PRIVATE" not in pages["Terns_1"]
    assert "PRIVATE" in (tmp_path / "out/feedback/Kai_Ito/index.html").read_text()


def test_blackboard_and_brightspace_get_files_of_their_own(tmp_path):
    stem = "class/HW_{}_attempt_2027-03-0{}-23-30-00_run.sh".format
    roster = "Last,First,Username,Student ID,HW [Total Pts: 5 Score] |77,End-of-Line Indicator\n"
    roster += "Lund,Eva,el,01\nIto,Kai,ki,02\nOrtiz,Gil,go,03\n"
    write(tmp_path, {stem("el", 1): shell_bot(), stem("ki", 2): shell_bot(), "roster.csv": roster})
    late = {"per-day": "20%", "due": "2027-03-01 23:59", "timezone": "Pacific/Auckland"}
    write_rubric(tmp_path, STARTS, title="HW", late=late)
    grade(tmp_path, "roster.csv")
    assert (tmp_path / "out/blackboard.csv").read_text() == (
        '"Username","HW [Total Pts: 5 Score] |77"\n"el","5"\n"ki","4"\n"go","0"\n'
    )
    assert rows(tmp_path / "out/brightspace.csv")[:2] == [
        ["OrgDefinedId", "Username", "HW Points Grade", "End-of-Line Indicator"],
        ["01", "el", "5", "#"],
    ]


def test_a_guess_is_never_a_zero_until_the_instructor_says_so(tmp_path):
    files = {"a_1_101_run.sh": shell_bot(), "a_1_102_run-1.sh": "exit", "who_9_103_run.sh": "exit"}
    write(tmp_path / "class", files)
    settled = "student,points,reason\na,0,Checked\nb,0,Checked\n"
    write(tmp_path, {"roster.csv": "name,canvas id\na,1\nb,2\n", "settled.csv": settled})
    write_rubric(tmp_path, STARTS, roster="roster.csv")
    words = "grade", "rubric.yml", "class", "--out", "out", "-j1"
    done = referee(*words, status=3, cwd=tmp_path)
    assert "we took run-1.sh" in done.stderr and "`submission` column" in done.stdout
    assert [row[-1] for row in rows(tmp_path / "out/canvas.csv")[2:]] == ["", "", "0"]
    assert "who" not in (tmp_path / "out/feedback/b/index.html").read_text().split()
    referee(*words, "--overrides", "settled.csv", cwd=tmp_path)
    assert [row[-1] for row in rows(tmp_path / "out/canvas.csv")[2:]] == ["0", "0", "0"]


def test_the_overrides_file_mends_a_command_and_gives_manual_points(tmp_path):
    files = {"bot.yml": "run: sh missing.sh", "src/play.sh": shell_bot()}
    write(
        tmp_path / "class", {f"{who}/{name}": text for who in "ab" for name, text in files.items()}
    )
    mends = (
        "student,check,points,run,reason\na,,,sh src/play.sh,Wrong path\na,report,2.5\nb,Report\n"
    )
    write(tmp_path, {"mends.csv": mends})
    report = {"name": "Report", "kind": "manual", "points": 3}
    write_rubric(tmp_path, STARTS, report | {"hidden": True}, overrides="mends.csv")
    done = referee("grade", "rubric.yml", "class", "--out", "out", "-j1", status=3, cwd=tmp_path)
    assert "b: give points for 'Report'" in done.stderr and "Report (hidden)" in done.stdout
    assert totals(grade(tmp_path)) == {"a": 7.5, "b": None}
    assert "Command set: Wrong path" in rows(tmp_path / "out/grades.csv")[1][-1]


@pytest.mark.parametrize(
    ("row", "message"),
    [("a,udp,,x", "stdio or tcp"), ("b,,bot.py,x", "no submission"), ("a,,bot.py,", "'reason'")],
)
def test_a_bad_command_override_is_given_its_line(tmp_path, row, message):
    files = {"class/a.py": "", "roster.csv": "name\na\nb\n"}
    write(tmp_path, files | {"o.csv": f"student,connect,run,reason\n{row}\n"})
    write_rubric(tmp_path, STARTS)
    with pytest.raises(InputError, match=f"o.csv:2: .*{message}"):
        grade(tmp_path, "roster.csv", "o.csv")


def test_grace_may_be_days_or_nothing(tmp_path):
    def grace(written):
        late = {"per-day": 0.1, "grace": written}
        return load_rubric(read_course(write_rubric(tmp_path, STARTS, late=late))).late.grace

    hours = [grace(each) / timedelta(hours=1) for each in ("1d", "1.5 days", 0, "0min", "90min")]
    assert hours == [24, 36, 0, 0, 1.5]
    with pytest.raises(InputError, match=r"rubric.yml:\d+.*1d, or 0"):
        grace("-1d")


def test_check_joins_archives_as_grade_does(tmp_path):
    case = '<CHEATING game="othello"><MOVE text="a1"/></CHEATING>'
    uploads = {"bot.zip": zip_of({"run.sh": shell_bot()}), "tests.zip": zip_of({"a.xml": case})}
    write(tmp_path / "class/ada", uploads)
    suite = {"name": "Tests", "kind": "test-suite", "points": 5, "at-least": "1%"}
    write_rubric(tmp_path, STARTS, suite, game="othello", options={})
    checked = referee_json("check", "rubric.yml", "class/ada", "-j1", cwd=tmp_path)
    assert checked["grades"][0]["total"] == grade(tmp_path).grades[0].total == 10
