from datetime import timedelta
from pathlib import Path

import pytest

from referee.admin.classlist.handin import Handin, Person
from referee.admin.classlist.join import join
from referee.admin.classlist.roster import read_roster
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import FIXTURES, write

CLEAN = (FIXTURES / "roster.csv").read_text("utf-8")


def roster(folder, content):
    return read_roster(write(folder, {"r.csv": content}) / "r.csv").people


def handin(name, order=None, **ids):
    return Handin(name, Path(name), (Person(name, **ids),), order=order)


def owners(group):
    return {
        s.name: None if s.handin is None else group.handins[s.handin].name for s in group.students
    }


def test_the_fixture_reads():
    zoe = Person("Zoë <&>", "", "00417", "", "zoe@example.edu", "", "Red Kites", "zoe-x")
    assert read_roster(FIXTURES / "roster.csv").people[0] == zoe


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("Neil;", "Neil,"),
        "Class list,,\n\n" + CLEAN.replace("\n", "\n,,\n") + "Total\n",
        CLEAN.replace("name,id,email", " Full Name , ID,E-mail").replace("48213", "48213.0"),
        CLEAN.replace("00417", '"=""00417"""').replace("Sample Adder", "Sample\u00a0Adder "),
    ],
    ids=["utf-16", "windows", "semicolons", "titles", "headings", "cells"],
)
def test_a_roster_as_people_save_it(tmp_path, content):
    assert roster(tmp_path, content) == read_roster(FIXTURES / "roster.csv").people


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,id\na,1\nb,1\n", r":3: .*'1' is also on line 2"),
        ("name,id\nO'Neil, J,1\n", r":2: .*more cells"),
        ('name,id\n"a,1\nb,2\n', r":2: .*quotes"),
        ("name,id\na,1.2E+11\n", r":2: .*rounded"),
        ("colour\nred\n", "no header"),
        (b"PK\x03\x04", "save it as CSV"),
    ],
)
def test_a_bad_roster_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        roster(tmp_path, content)


def test_the_exports_of_canvas_and_moodle_are_rosters(tmp_path):
    canvas = 'Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible\n"B, A",7,s1,ab,L1\n'
    assert roster(tmp_path, canvas) == [Person("B, A", "7", "s1", "ab", section="L1")]
    moodle = "Identifier,Full name,Status\nParticipant 9,A B,Submitted - 1 day 2 hours late\n"
    (person,) = roster(tmp_path, moodle)
    assert (person.name, person.participant, person.overdue) == ("A B", "9", timedelta(hours=26))


def test_a_list_of_ones_own_is_not_read_as_a_worksheet(tmp_path):
    assert roster(tmp_path, "name,Gruppe,Note,Note\nEva,Mo 10,1,2\n") == [Person("Eva")]
    assert roster(tmp_path, "name,team\nEva,1.0\n") == [Person("Eva", team="1")]


def test_teams_missing_students_and_strangers():
    people = [*read_roster(FIXTURES / "roster.csv").people, Person("Absent")]
    group = join([handin("red-kites"), handin("addersample"), handin("who")], people)
    assert owners(group) == {
        "Zoë <&>": "red-kites",
        "O'Neil, J": "red-kites",
        "Sample Adder": "addersample",
        "Absent": None,
        "who": "who",
    }
    assert group.notices[0].endswith(": who") and "May have handed in: Absent" in group.notices[1]


def test_a_teams_latest_counts_and_an_unknown_order_is_not_guessed():
    people = read_roster(FIXTURES / "roster.csv").people[:2]
    timed = join([handin("zoe-x", 2), handin("j-oneil", 1)], people)
    assert set(owners(timed).values()) == {"zoe-x"}
    untimed = join([handin("zoe-x"), handin("j-oneil")], people)
    assert list(owners(untimed).values()) == ["zoe-x", "j-oneil"]
    assert "unknown order" in untimed.notices[0]


def test_namesakes_are_told_apart_by_id_or_not_at_all():
    twins = [Person("Ann Lee", canvas_id="1"), Person("Ann Lee", canvas_id="2")]
    found = owners(join([handin("leeann", canvas_id="2"), handin("ann-lee")], twins))
    assert found == {"Ann Lee (1)": None, "Ann Lee (2)": "leeann", "ann-lee": "ann-lee"}
    assert owners(join([handin("leeann", canvas_id="3")], twins[:1]))["Ann Lee"] is None


def test_moodles_number_is_never_taken_for_a_student_id():
    people = [Person("Ada", student_id="5"), Person("Bob", student_id="6")]
    assert owners(join([handin("Bob", participant="5")], people)) == {"Ada": None, "Bob": "Bob"}


def test_a_group_before_the_name_still_matches():
    roster = [Person("Lee, Ann", team="Reds"), Person("Bo", team="Blues")]
    ann, bo = join([Handin("Reds-Ann Lee", {})], roster).students
    assert (ann.handin, bo.handin) == (0, None)
