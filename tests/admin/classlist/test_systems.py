"""Each course system's oddities, from its download and roster to whose work is whose."""

from datetime import datetime, timedelta

import pytest

from referee.admin.classlist.entries import entries, open_class_list
from referee.admin.classlist.roster import read_roster
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import write, zip_of

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section\n"
    '"Lund, Eva",1,,,\n"Ortiz, Gil",640,,,\n"Ito, Kai",641,,,\n'
)
TEAMS = "name,canvas id,team\nEva Lund,1,Wrens\nGil Ortiz,640,Terns\nKai Ito,641,Terns\n"
SHEET = (
    "Identifier,Full name,Status,Group\n"
    "Participant 1,Eva Lund,,Wrens\nParticipant 2,Gil Ortiz,,Terns\nParticipant 3,Kai Ito,,Terns\n"
)
UUID = "0b9c7e52-41d3-4a6f-8c20-7f5e3d1a9b64"
DOUBT, MISSING = "?", None


@pytest.fixture
def read(tmp_path):
    """Gives each student's files, as {path: text}, with the class as `read.group`."""

    def read(files, roster=None, **options):
        files = files if isinstance(files, dict) else {name: name for name in files}
        write(tmp_path, {"all.zip": zip_of(files), "roster.csv": roster or ""})
        listed = roster and tmp_path / "roster.csv"
        with open_class_list(tmp_path / "all.zip", listed, **options) as group:
            read.group, read.notices = group, "\n".join(group.notices)
            work = [
                {name: path.read_text(errors="replace") for name, path in handin.files().items()}
                for handin in group.handins
            ]
        return {
            s.name: work[s.handin] if s.handin is not None else DOUBT if s.doubt else MISSING
            for s in group.students
        }

    return read


def whose(found):
    """Where each file's text is its name: the start of the name of each student's work."""
    return [min(work.values())[:5] if isinstance(work, dict) else work for work in found.values()]


@pytest.mark.parametrize("group", ["terns", "team_1", "1", "group_1_2", "ortizandito", "itogil"])
def test_a_canvas_group_reaches_its_submitter_and_gives_no_teammate_zero(read, group):
    found = read(
        {f"{group}_640_7001_bot.py": "mine"},
        CANVAS.replace(",1,", ",5,") if group == "1" else CANVAS,
    )
    assert list(found.values()) == [DOUBT, {"bot.py": "mine"}, DOUBT]
    assert "`team` column" in read.notices
    numbers = [part for part in read.group.handins[0].return_name.split("_") if part.isdigit()]
    assert numbers == ["640", "7001"]


def test_with_its_teams_or_its_authors_known_a_canvas_class_has_absentees(read):
    assert whose(read(["terns_640_7001_bot.py"], TEAMS)) == [MISSING, "terns", "terns"]
    own = ["ortizgil_640_7001_2027_bot.py", "itokaimaria_LATE_641_7002_20270301_1.py"]
    found = read(own, CANVAS)
    assert [list(work or ()) for work in found.values()] == [[], ["2027_bot.py"], ["20270301_1.py"]]
    assert found["Lund, Eva"] is MISSING
    stated = "name,canvas id,submission\nEva Lund,1,\nGil Ortiz,640,ortizbert\n"
    assert whose(read(["ortizbert_640_7001_bot.py"], stated)) == [MISSING, "ortiz"]


def test_a_canvas_name_that_reads_two_ways_is_nobodys(read):
    found = read(["red_1_777_7001_bot.py", "itokai_641_7002_bot.py"], CANVAS)
    assert whose(found)[:3] == [DOUBT, DOUBT, "itoka"]
    assert read.group.students[-1].person.canvas_id == ""


@pytest.mark.parametrize(
    ("files", "roster", "cause"),
    [
        (["anon_Qw3_70_bot.py", "LATE_anon_640_71_bot.py"], CANVAS, "anonymous. Turn that off"),
        (["Participant_2_assignsubmission_file/b.py"], CANVAS, "Blind marking"),
        (["Eva Lund_91_assignsubmission_file/b.py"], SHEET, "this assignment's own grading work"),
        ([f"other{n}.py" for n in range(5)] + ["Eva Lund.py"], CANVAS, "5 of 6 .* one class"),
    ],
)
def test_a_download_that_matches_almost_nobody_stops_with_its_cause(read, files, roster, cause):
    with pytest.raises(InputError, match=cause):
        read(files, roster)


def test_one_sections_roster_serves_for_a_whole_courses_download(read):
    found = read([f"s{n}.py" for n in range(20)], "name\ns1\ns2\n")
    assert whose(found)[:2] == ["s1.py", "s2.py"]


@pytest.mark.parametrize(
    ("uploads", "names"),
    [
        ({f"bot-{UUID}.py": "import aid", "aid-7.py": "", "x-1.xml": ""}, "aid.py bot.py x-1.xml"),
        (
            {"bot.py": "open('net.bin')", "net-3.bin": "", f"a-{UUID}.txt": ""},
            "a.txt bot.py net.bin",
        ),
        ({"bot.py": "open('net-3.bin')", "net-3.bin": ""}, "bot.py net-3.bin"),
        ({"bot.py": "open('net' + end)", "net-3.bin": ""}, "bot.py net-3.bin net.bin"),
        ({"bot.py": "open('net-2.bin')", "net-2-1.bin": ""}, "bot.py net-2.bin"),
        ({"Makefile-1": "cc main.c", "main-2.c": "", "a-1.h": ""}, "Makefile a.h main.c"),
        ({"part-1.c": "int a;", "part-2.c": "int b;"}, "part-1.c part-2.c"),
        ({"level-1.txt": "", "level-2.txt": "", "bot-1.py": ""}, "bot.py level-1.txt level-2.txt"),
    ],
)
def test_canvas_uploads_get_their_names_back(read, uploads, names):
    files = {f"a_9_{100 + n}_{name}": text for n, (name, text) in enumerate(uploads.items())}
    assert sorted(read(files)["a"]) == names.split()
    assert not read.notices


@pytest.mark.parametrize("prefix", ["a_9_10{}_", "a_9_assignsubmission_file/", "a/"])
@pytest.mark.parametrize(
    ("uploads", "names"),
    [
        ({"bot.zip": ["bot.py"], "tests.zip": ["tests/a.xml"]}, "bot.py tests/a.xml"),
        ({"tests.zip": ["a.xml"], "work.zip": ["top/bot.py"]}, "bot.py tests/a.xml"),
        ({"bot.zip": ["bot.py"], "net.bin": "", "tester.py": ""}, "bot.py net.bin tester.py"),
        ({"bot.py": "", "net.zip": ["n"], "tests.zip": ["tests/a"]}, "bot.py net.zip tests/a"),
        ({"bot.zip": ["top/bot.py"], "lib.zip": ["lib/a.py"]}, "bot.py lib/a.py"),
        ({"bot.zip": ["bot.py"], "train.py": ""}, "bot.py train.py"),
        ({"bot.py": "", "old.zip": ["bot.py"]}, "bot.py old.zip"),
        ({"bot.zip": ["bot.py"], "net.zip": ["net.bin"]}, "bot.py net.bin net.zip"),
    ],
)
def test_several_uploads_make_one_submission(read, prefix, uploads, names):
    files = {
        prefix.format(n) + name: inside and zip_of(dict.fromkeys(inside, ""))
        for n, (name, inside) in enumerate(uploads.items())
    }
    assert sorted(read(files | {"b.py": ""})["a"]) == names.split()


def test_whatever_is_left_out_is_listed(read):
    old, new = (zip_of({"bot.py": text}) for text in ("old", "new"))
    found = read(
        {
            "a_1_101_first.zip": old,
            "a_1_102_final.zip": new,
            "b_2_103_bot.py": "old",
            "b_2_104_bot-1.py": "new",
            "c_3_105_bot.zip": new,
            "c_3_106_tests.zip": "PK damaged",
            "notes.txt": "",
        }
    )
    assert list(found.values()) == [{"bot.py": "new"}] * 3
    for file in ("a: left out first.zip", "b: left out bot.py", "c: left out tests.zip", "notes"):
        assert file in read.notices
    assert [bool(handin.guess) for handin in read.group.handins] == [True, True, False]
    read(["A_1_assignsubmission_file/b.py", "A_1_assignsubmission_onlinetext/onlinetext.html"])
    assert "A: left out A_1_assignsubmission_onlinetext" in read.notices
    read(["a.py", "a (2).py"])
    assert "a: left out a.py" in read.notices


def test_a_teammates_later_report_does_not_replace_the_teams_bot(read):
    files = ["ortizgil_640_7001_bot.py", "itokai_641_7002_report.pdf"]
    assert whose(read(files, TEAMS)) == [MISSING, "ortiz", "ortiz"]
    assert "Terns handed in itokai, ortizgil" in read.notices


def test_archives_share_one_limit_on_their_size(read):
    files = {
        f"a_1_10{n}_{name}.zip": zip_of({f"{name}.py": "#" * 600}) for n, name in enumerate("xy")
    }
    assert list(read(files, max_size=1000)["a"]) == ["x.py"] and "left out y.zip" in read.notices


@pytest.mark.parametrize("roster", [CANVAS, None])
@pytest.mark.parametrize("start", ["LATE_641_9999", "itokai_641_9999", "itokai_LATE_641_9999"])
def test_a_files_own_name_cannot_make_it_another_students(read, start, roster):
    files = {"itokai_641_7001_bot.py": "Kai's", f"terns_640_7002_{start}_bot.py": "Gil's"}
    found = read(files, roster)
    assert found["Ito, Kai" if roster else "itokai"] == {"bot.py": "Kai's"}
    assert found["Ortiz, Gil" if roster else "terns"] == {f"{start}_bot.py": "Gil's"}


def test_a_loose_document_with_a_students_name_keeps_their_cell_empty(read):
    found = read(["Eva Lund/bot.py", "HW3_Gil Ortiz-report.pdf"], CANVAS)
    assert whose(found) == ["Eva L", DOUBT, MISSING]


def test_a_moodle_groups_number_is_never_a_participants(read):
    files = ["Wrens_2_assignsubmission_file/b.py", "Terns_1_assignsubmission_file/b.py"]
    assert whose(read(files, SHEET)) == ["Wrens", "Terns", "Terns"]
    assert [student.person.participant for student in read.group.students] == ["1", "2", "3"]
    read(files, TEAMS)
    assert not any(student.person.record for student in read.group.students)
    read([*files, "Red Kites_3_assignsubmission_file/b.py"])
    assert not any(student.person.record for student in read.group.students)
    with pytest.raises(InputError, match="their groups"):
        read(files, SHEET.replace("Group", "Other"))


@pytest.mark.parametrize(
    ("names", "are_people"),
    [
        ("Ada Quill; Bo Jones; Zoë de la Cruz-O'Neil", True),
        ("; ".join([*(f"{first} Lee" for first in "ABCDEFGHI"), "Sukarno"]), True),
        ("Ada Quill; Otter", False),
        ("Red Kites; Blue Heron", False),
        ("Team Rocket; Deep Blue", False),
        ("Lab A; Lab B", False),
        ("Row 1; Bench 2", False),
        ("Ann and Lee; Bo Marsh", False),
        ("The Flock; Deep Blue", False),
    ],
)
def test_without_a_roster_moodles_names_tell_people_from_groups(read, names, are_people):
    read([f"{name}_{n}_assignsubmission_file/b.py" for n, name in enumerate(names.split("; "), 1)])
    assert {bool(student.person.record) for student in read.group.students} == {are_people}


def test_moodles_default_group_is_no_team(read):
    files = ["Wrens_7_assignsubmission_file/b.py", "Default group_assignsubmission_file/b.py"]
    sheet = SHEET.replace("Terns", "Default group")
    assert whose(read(files, sheet)) == ["Wrens", DOUBT, DOUBT, "Defau"]
    assert whose(read(files, sheet.rpartition("Participant 3")[0])) == ["Wrens", "Defau"]


def test_an_older_moodle_gives_each_member_a_copy_which_counts_once(read):
    folders = "Terns-Gil Ortiz_2", "Terns-Kai Ito_3"
    read({f"{folder}_assignsubmission_file_/b.py": "same" for folder in folders}, SHEET)
    assert [(entry.name, len(entry.members)) for entry in entries(read.group)] == [("Terns", 2)]


def test_blind_marking_goes_by_the_worksheet(read):
    sheet = "ID,Status\nTeilnehmer/in4,\nTeilnehmer/in5,\n"
    assert whose(read(["Teilnehmerin_5_assignsubmission_file/b.py"], sheet)) == [MISSING, "Teiln"]


@pytest.mark.parametrize(
    ("header", "record", "late", "draft"),
    [
        (
            "Identifier,Full name,Status",
            "Participant ",
            "Submitted for grading - 1 day 2 hours late - Graded",
            "Draft (not submitted) - Assignment is overdue by: 3 days",
        ),
        (
            "ID,Vollständiger Name,Status",
            "Teilnehmer/in",
            "Zur Bewertung abgegeben - 1 Tag 2 Stunden zu spät",
            "Entwurf (nicht abgegeben)",
        ),
        (
            "Identifiant,Nom complet,Statut",
            "Participant",
            "Remis pour évaluation - 1 jour 2 heures en retard",
            "Brouillon (non remis)",
        ),
        (
            "Identificador,Nombre completo,Estado",
            "Participante ",
            "Enviado para calificar - 1 día 2 horas después",
            "Borrador (no enviado)",
        ),
    ],
)
def test_a_worksheet_tells_who_is_late_who_has_a_draft_and_who_submitted(
    read, header, record, late, draft
):
    rows = f"{record}1,Eva Lund,{late}\n{record}2,Gil Ortiz,{draft}\n{record}3,Kai Ito,{late}\n"
    files = ["Eva Lund_1_assignsubmission_file/b.py", "Gil Ortiz_2_assignsubmission_file/b.py"]
    assert whose(read(files, f"{header}\n{rows}")) == ["Eva L", "Gil O", DOUBT]
    assert [handin.overdue for handin in read.group.handins] == [timedelta(hours=26), None]
    assert "not submitted: Gil Ortiz" in read.notices


@pytest.mark.parametrize("first", ["ID", "Tunniste"])
def test_a_worksheet_in_another_language_is_refused_with_the_way_out(tmp_path, first):
    text = f'{first},Koko nimi,Posti,Tila,Arvosana,Enintään\nOsallistuja 7,E L,e@x,,,"10,00"\n'
    with pytest.raises(InputError, match="lang=en"):
        read_roster(write(tmp_path, {"r.csv": text}) / "r.csv")


@pytest.mark.parametrize("receipts", [True, False])
def test_blackboard_takes_each_logins_latest_attempt(read, receipts):
    roster = "Last Name,First Name,Username\nLund,Eva,e_lund\nLund,Al,lund\nIto,Kai,0042\nX,Y,xy\n"
    attempts = [("e_lund", 1, "bot.py"), ("e_lund", 2, "bot.py"), ("0042", 1, "a_1_2_b.py")]
    files = {}
    for login, day, file in [*attempts, ("0042", 2, "report.pdf")]:
        stem = f"HW_3_{login}_attempt_2027-03-0{day}-09-00-00"
        files |= {f"{stem}_{file}": str(day)} | (
            {f"{stem}.txt": f"Name: N ({login})"} if receipts else {}
        )
    found = read(files, roster)
    assert list(found.values()) == [{"bot.py": "2"}, MISSING, {"a_1_2_b.py": "1"}, MISSING]
    assert read.notices.count("left out the attempt of 2027-03-0") == 2


@pytest.mark.parametrize("between", ["/", " - "])
def test_brightspace_takes_the_latest_by_its_date(read, between):
    roster = "OrgDefinedId,Username,Last Name,First Name\n#07,#el,Lund,Eva\n#08,#ki,Ito,Kai\n"
    dates = (
        "Feb 28, 2027 1159 PM",
        "Mar 1, 2027 1201 AM",
        "Mar 1, 2027 105 PM",
        "Mar 1, 2027 915 AM",
    )
    found = read({f"31-9 - Eva Lund - {date}{between}a - b.py": date for date in dates}, roster)
    assert found == {"Eva Lund": {"a - b.py": dates[2]}, "Kai Ito": MISSING}
    assert read.group.handins[0].submitted == datetime(2027, 3, 1, 13, 5)
    assert read.group.students[0].person[2:4] == ("07", "el")


def test_two_accounts_with_one_name_are_not_one_students_attempts(read):
    names = "1-9 - Eva Lund", "2-9 - Eva Lund", "3-9 - Kai Ito"
    files = [f"{name} - Mar 1, 2027 100 PM/b.py" for name in names]
    assert whose(read(files, "name\nEva Lund\nKai Ito\n"))[:2] == [DOUBT, "3-9 -"]
    assert "Eva Lund (1); Eva Lund (2)" in read.notices
    stated = "name,submission\nEva Lund,Eva Lund (2)\nKai Ito,\n"
    assert whose(read(files, stated)) == ["2-9 -", "3-9 -", "1-9 -"]


def test_a_name_is_not_taken_for_somebody_elses_login(read):
    roster = "name,login\nAl Roy,a_lee\nKai Ito,1\n"
    files = ["A Lee_5_assignsubmission_file/b.py", "Kai Ito_6_assignsubmission_file/b.py"]
    assert whose(read(files, roster)) == [DOUBT, "Kai I", "A Lee"]
    with pytest.raises(InputError, match="`team` column"):
        read(["HW_team_1_attempt_2027-03-01-09-00-00_bot.py"], roster)


def test_only_work_that_could_be_theirs_keeps_absentees_from_zero(read):
    roster = "name\nada\nbob\ncy\n"
    assert whose(read(["ada.py", "bob.pdf"], roster)) == ["ada.p", DOUBT, MISSING]
    assert whose(read(["ada.py", "b0b.py"], roster)) == ["ada.p", DOUBT, DOUBT, "b0b.p"]
    stated = "name,submission\nada,\nbob,b0b\ncy,\n"
    assert whose(read(["ada.py", "b0b.py"], stated)) == ["ada.p", "b0b.p", MISSING]
    assert (
        whose(read(["ada.py", "ada.zip", "cy.py"], "name,login\nada.py,ada.zip\ncy,\n"))[0] == DOUBT
    )


def test_a_folder_of_bots_keeps_their_names_and_a_download_does_not(read):
    bots = ["a.py", "a (2).py", "uct_100_2_fast.py", "uct_200_2_fast.py", "uct_300_2_fast.py"]
    assert set(read(bots, bots_keep_names=True)) == {name[:-3] for name in bots}
    files = ["ito_641_7001_bot.py", "ito_641_7002_bot.yml", "lund_1_7003_bot.py"]
    assert list(read(files, bots_keep_names=True)) == ["ito", "lund"]
