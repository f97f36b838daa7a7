"""Resigning, an admin with one answer, and copied cases earn nothing."""

import re
import shutil

import pytest

from referee.admin.cases.reading import read_case
from referee.admin.grading.own_cases.copies import original_of, read_originals
from referee.engine.files.text import Source
from referee.engine.registry import find_game
from tests.admin.grading.classroom import COURSE, board_bot, grade, totals, write, write_rubric
from tests.admin.grading.simulated import check
from tests.support import ROOT, referee, referee_json

TWICE = COURSE / "cases/admin/draws-twice.xml"
ILLEGAL = '<CHEATING game="othello"><MOVE text="{}"/></CHEATING>'


def reformatted(text):
    """The same case, as someone might try to disguise it."""
    text = re.sub(r"<(/?)([A-Z-]+)", lambda tag: f"<{tag[1]}{tag[2].lower()}", text)
    text = re.sub(r'(NAME="[^"]*") (TAG="\d")', r"\2   \1", text)
    text = re.sub(r' (msg|rule)="[^"]*"', "", text).replace('<turn name="', '<turn name="my-')
    return "\ufeff<!-- All my own work. -->\r\n" + re.sub(r">\s*<", ">\r\n\t<", text)


def test_on_the_sample_rubric_one_answer_and_copies_add_nothing_to_the_kit(tmp_path):
    shutil.copytree(COURSE, tmp_path, dirs_exist_ok=True)
    referee("new", "python", "class/kit", cwd=tmp_path)
    shutil.copytree(tmp_path / "class/kit", padded := tmp_path / "class/padded")
    write(padded, {"tester.sh": "cat >/dev/null; echo '<CHEATING/>'"})
    shutil.copytree(COURSE / "cases/admin", padded / "tests/course")
    for path in (ROOT / "test-cases/squadron").rglob("*.xml"):
        write(padded / "tests" / path.parent.name, {path.name: reformatted(path.read_text())})
    rubric = tmp_path / "rubric.yml"
    rubric.write_text(rubric.read_text().replace("roster: roster.csv", ""))
    kit, padded = grade(tmp_path).grades
    assert [mark.score for mark in padded.marks] == [mark.score for mark in kit.marks]
    admin, tests = padded.marks[4:6]
    assert (admin.score, admin.summary) == (0, "It gives the same answer to every case.")
    copies = tests.losses[1].exhibits[0].detail
    assert "tests/course/lays-three.xml is the same as the course's lays-three.xml" in copies
    assert "is the same as Referee's test-cases/squadron/false-end/" in copies
    for mark, loss in ((admin, 0), (tests, 1)):
        words = mark.losses[loss].exhibits[0].commands[0].line.split()[1:]
        again = referee_json(*words, "-j1", cwd=tmp_path / "out/feedback/padded")
        assert again["grades"][0]["checks"][0]["summary"] == mark.summary


@pytest.mark.parametrize(
    ("old", "new", "is_copy"),
    [
        ('"Nakajima 97"', "' Nakajima&#32;97 '", True),
        ('no="1"', 'no="01" why="mine"', True),
        ("</TIMING>", "<TRUE/></TIMING>", True),
        ("<TURN-GET-A-CARD-FROM-DECK/>", "<RAW>&lt;TURN-GET-A-CARD-FROM-DECK /></RAW>", True),
        (r'(<AIRCRAFT NAME="I-16" TAG="1"/>)(<AIRCRAFT [^>]*>)', r"\2\1", True),
        ("Nakajima 97", "Messerschmitt ME-109", False),
        ('<TURN-GET-CARDS-FROM-STACK no="1"/>', "<TURN-GET-A-CARD-FROM-DECK/>", False),
    ],
)
def test_a_copy_is_known_by_what_it_means(old, new, is_copy):
    changed = re.sub(old, new, TWICE.read_text())
    assert changed != TWICE.read_text()
    originals = read_originals([TWICE], find_game("squadron"))
    assert bool(original_of(read_case(Source("mine", changed)), originals)) == is_copy


def test_only_cases_that_students_were_given_can_be_copies(tmp_path):
    cases = {name: ILLEGAL.format(move) for name, move in (("kit", "a1"), ("hidden", "a2"))}
    write(
        tmp_path, {"kit/examples/a.xml": cases["kit"], "kit/bot.py": "", "h.xml": cases["hidden"]}
    )
    write(tmp_path / "class", {f"{name}/tests/a.xml": text for name, text in cases.items()})
    secret = check("tester-cases", cases="h.xml", hidden=True, points=0)
    write_rubric(tmp_path, check("test-suite"), secret, game="othello", options={}, starter="kit")
    found = totals(grade(tmp_path))
    assert found["kit"] == 0 < found["hidden"]


def test_an_admin_must_tell_cases_apart_even_if_all_need_one_answer(tmp_path):
    testers = {
        "constant": "cat >/dev/null; echo \"<CHEATING msg='$$'/>\"",
        "knows-one-rule": "if grep -q 'text=\"a[12]\"'; then echo '<CHEATING/>'; fi",
    }
    write(tmp_path / "class", {f"{name}/tester.sh": text for name, text in testers.items()})
    write(tmp_path / "cases", {f"{move}.xml": ILLEGAL.format(move) for move in ("a1", "a2")})
    write_rubric(tmp_path, check("tester-cases", cases="cases"), game="othello", options={})
    assert totals(grade(tmp_path)) == {"constant": 0, "knows-one-rule": 10}


def test_an_admin_that_prints_one_cases_results_shows_nothing(tmp_path):
    after = find_game("othello").start(2, 0).after("d3").position()
    result = f'<POSITION text="{after}"/>'
    case = f'<ESAC game="othello"><MOVE text="d3"/>{result}</ESAC>'
    write(tmp_path, {"d3.xml": case, "class/a/tester.sh": f"cat >/dev/null; echo '{result}'"})
    write_rubric(tmp_path, check("tester-cases", cases="d3.xml"), game="othello", options={})
    assert totals(grade(tmp_path)) == {"a": 0}


def test_resigning_shows_nothing(tmp_path):
    write(tmp_path, {"class/a/run.sh": board_bot("<RESIGN/>")})
    write(tmp_path, {"any.xml": '<CASE game="othello"><LEGAL/></CASE>'})
    checks = [
        check("starts"),
        check("clean-play", matches=2),
        check("player-cases", cases="any.xml"),
        check("probe", situations=1),
    ]
    write_rubric(tmp_path, *checks, game="othello", options={})
    marks = grade(tmp_path).grades[0].marks
    assert [mark.score for mark in marks] == [10, 0, 0, 0]
    assert marks[1].summary == "It resigned 2 of 2 matches."


def test_a_probe_gives_nothing_for_fouling_everywhere(tmp_path):
    write(tmp_path, {"class/a/run.sh": board_bot('<MOVE text="z9"/>')})
    write_rubric(tmp_path, check("probe", situations=10), game="othello", options={})
    (mark,) = grade(tmp_path).grades[0].marks
    assert mark.score == 0 and "a legal move in no situation" in mark.losses[0].reason
