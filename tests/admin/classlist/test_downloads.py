from datetime import UTC, datetime
from pathlib import Path

import pytest

from referee.admin.classlist.downloads import open_download
from referee.admin.classlist.handin import Person
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import write, zip_of


def read(folder, files, roster=()):
    with open_download(write(folder, dict.fromkeys(files, "x")), roster) as download:
        return {handin.name: handin for handin in download.handins}


def test_canvas_files_are_regrouped_under_their_own_names(tmp_path):
    found = read(
        tmp_path,
        [
            "lastfirst_LATE_48213_9917342_Bot-1.java",
            "lastfirst_LATE_48213_9917000_Bot.java",
            "lastfirst_LATE_48213_9917343_my_helper_2.py",
            "lastfirst_LATE_48213_9917344_case-1.xml",
            "LATE_anon_Xy3Zq_77_bot.py",
            "linker_500_link.html",
            "twice_600_10_bot.zip",
            "twice_600_11_bot-1.zip",
            "stray.py",
        ],
    )
    assert set(found) == {"lastfirst", "anon_Xy3Zq", "linker", "twice", "stray"}
    first = found["lastfirst"]
    assert set(first.source) == {"Bot.java", "my_helper_2.py", "case-1.xml"}
    assert first.source["Bot.java"].name.endswith("Bot-1.java")
    assert (first.late, first.people[0].canvas_id) == (True, "48213")
    assert first.return_name == "lastfirst_LATE_48213_9917344_feedback.html"
    assert found["anon_Xy3Zq"].late
    assert "link" in found["linker"].problem
    assert list(found["twice"].source) == ["bot.zip"]
    assert (found["twice"].late, found["twice"].return_name) == (False, "twice_600_10_bot.zip")


def test_canvas_keeps_a_numbered_name_that_the_manifest_uses(tmp_path):
    write(tmp_path, {"a_1_5_bot.yml": "run: python3 agent-2.py"})
    assert "agent-2.py" in read(tmp_path, ["a_1_6_agent-2.py"])["a"].source


def test_moodle_folders_and_flat_files(tmp_path):
    found = read(
        tmp_path,
        [
            "Zoë O'Neil_11_assignsubmission_file/bot.py",
            "Zoë O'Neil_11_assignsubmission_onlinetext/onlinetext.html",
            "Old Style_12_assignsubmission_file_/bot.py",
            "Flat_Name_13_assignsubmission_file_bot.py",
            "Flat_Name_13_assignsubmission_file_tests/a.xml",
            "Participant_14_assignsubmission_file_bot.zip",
            "Text Only_15_assignsubmission_onlinetext_/onlinetext.html",
        ],
    )
    assert [h.people[0].participant for h in found.values()] == ["13", "12", "14", "15", "11"]
    assert found["Zoë O'Neil"].source.name.endswith("_file")
    assert set(found["Flat_Name"].source) == {"bot.py", "tests/a.xml"}
    assert list(found["Participant 14"].source) == ["bot.zip"]
    assert found["Text Only"].problem


def test_gradescope_takes_each_persons_latest(tmp_path):
    def entry(number, day, *names):
        people = "".join(f"  - :name: {n}\n    :sid: '007'\n    :email: {n}@x.edu\n" for n in names)
        when = f"2027-03-0{day} 10:00:00.123456000 -08:00"
        return f"submission_{number}:\n  :submitters:\n{people}  :created_at: {when}\n"

    top = "assignment_9_export"
    metadata = entry(3, 1, "ada") + entry(2, 2, "ada", "bob") + "other: !ruby/object:Foo {}\n"
    write(tmp_path, {f"{top}/submission_metadata.yml": metadata})
    found = read(tmp_path, [f"{top}/submission_{n}/bot.py" for n in (2, 3, 4)])
    assert set(found) == {"ada & bob", "submission_4"}
    assert found["ada & bob"].submitted == datetime(2027, 3, 2, 18, tzinfo=UTC)
    assert found["ada & bob"].people[0].student_id == "007"


@pytest.mark.parametrize(
    ("folder", "roster", "names"),
    [
        ("hw-1-submissions", [], {"ada-x", "ada-y"}),
        ("clones", [Person("A", github="Ada-X")], {"ada-x", "ada-y"}),
        ("clones", [], {"hw-1-ada-x", "hw-1-ada-y"}),
    ],
)
def test_classroom_prefix_is_cut_by_the_slug_or_the_roster(tmp_path, folder, roster, names):
    assert set(read(tmp_path / folder, ["hw-1-ada-x/b.py", "hw-1-ada-y/b.py"], roster)) == names


def test_a_plain_folder_keeps_like_names_apart_and_takes_the_last_attempt(tmp_path):
    files = ["a.py", "A.py", "a b.py", "a  b.py", "team-1.py", "team-2.py", "x_1_2_final.py"]
    found = read(tmp_path, [*files, "ada.zip", "ada (2).zip", "ada (10).zip", "notes.txt"])
    assert set(found) == {Path(name).stem for name in files} | {"ada"}
    assert found["ada"].source.name == "ada (10).zip"


def test_a_zip_is_read_like_its_folder(tmp_path):
    files = {"all/Zoë_1_assignsubmission_file/bot.py": "x", "__MACOSX/._all": ""}
    with open_download(write(tmp_path, {"d.zip": zip_of(files)}) / "d.zip") as download:
        (handin,) = download.handins
        assert (handin.name, (handin.source / "bot.py").read_text()) == ("Zoë", "x")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"not a zip", "download it again"),
        (zip_of({"../x": ""}), "outside"),
        (zip_of({}), "no sub"),
    ],
    ids=["corrupt", "reaches outside", "empty"],
)
def test_an_unusable_zip_is_refused(tmp_path, content, message):
    path = write(tmp_path, {"d.zip": content}) / "d.zip"
    with pytest.raises(InputError, match=message), open_download(path):
        pass


def test_a_bad_entry_in_a_zip_costs_only_its_own_submission(tmp_path):
    names = [
        "Ann_1_assignsubmission_file_/bot.py",
        f"Bo_2_assignsubmission_file_{'é' * 120}.py",
        "Cy_3_assignsubmission_file_/..\\..\\bot.py",
        "Di_4_assignsubmission_file_/a",
        "Di_4_assignsubmission_file_/a/b",
    ]
    path = write(tmp_path, {"d.zip": zip_of(dict.fromkeys(names, "x"))}) / "d.zip"
    with open_download(path) as download:
        ann, bo, cy, di = download.handins
    assert (ann.problem, bo.problem, next(iter(bo.source))[-4:]) == (None, None, "é.py")
    assert "reaches outside" in cy.problem and "a file and a folder" in di.problem


def test_gradescope_may_write_a_time_in_parts(tmp_path):
    time = "!ruby/object:ActiveSupport::TimeWithZone {utc: 2027-03-04 06:00:00.0 Z, zone: UTC}"
    metadata = f"submission_1:\n  :created_at: {time}\n"
    write(tmp_path, {"submission_1/bot.py": "", "submission_metadata.yml": metadata})
    with open_download(tmp_path) as download:
        assert download.handins[0].submitted.isoformat() == "2027-03-04T06:00:00+00:00"
