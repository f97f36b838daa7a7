"""Whatever the class, every mark goes to its author or to nobody, and no author gets a zero."""

import csv
import io
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import NamedTuple

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from referee.admin.classlist.entries import open_class_list
from referee.admin.grading.exports import gradebooks
from referee.admin.grading.exports.returns import group_addresses, own_address
from referee.admin.grading.gradebook.grades import Gradebook, assemble
from referee.admin.grading.marks import Mark
from referee.admin.grading.work import Work
from referee.engine.files.errors import InputError
from tests.admin.grading.classroom import write, zip_of

WORDS = ["Ann", "Lee", "Zoë", "Zoe", "O'Neil", "de la Cruz", "Jo-Ann", "李", "Late", "X_1", "=A"]
TEAMS = ["Terns", "team_1", "Team 2", "3", "Red Kites", "a_1_b", "Ann and Lee", "Group_2_3"]
LOGINS = ["lee", "a_lee", "1", "02", "ann.lee", "attempt", "zoe"]
FILES = ["bot.py", "bot-1.py", "2_bot.py", "3_4_bot.py", "a - b.py", "bot_attempt_2.py"]
RUBRIC = SimpleNamespace(title="HW", points=99, late=None, checks=[SimpleNamespace(name="Only")])


class Author(NamedTuple):
    first: str
    last: str
    number: int  # The system's. They are small, so they collide with groups' and with each other.
    login: str
    team: str
    listed: bool  # On the roster.

    @property
    def name(self):
        return f"{self.first} {self.last}"


class Upload(NamedTuple):
    mark: int  # What its latest attempt earns. It is the text of the file.
    members: list[Author]  # The first handed it in.
    file: str
    attempts: int


@st.composite
def classes(draw):
    size = draw(st.integers(2, 6))
    numbers, logins = draw(st.permutations(range(1, 8))), draw(st.permutations(LOGINS))
    teams = draw(st.lists(st.sampled_from(TEAMS), max_size=3, unique=True))
    word, mostly = st.sampled_from(WORDS), st.sampled_from([True] * 5 + [False])
    people = [
        Author(
            draw(word),
            draw(word),
            number,
            login,
            draw(st.sampled_from(teams or [""])),
            not at or draw(mostly),
        )
        for at, (number, login) in enumerate(zip(numbers[:size], logins, strict=False))
    ]
    groups = [[p for p in people if p.team == team] for team in teams] or [[p] for p in people]
    uploads = [
        Upload(mark, members, draw(st.sampled_from(FILES)), draw(st.integers(1, 3)))
        for mark, members in enumerate(filter(None, groups), 1)
        if mark == 1 or draw(mostly)
    ]
    return people, uploads


def attempts(upload):
    """The earlier ones would earn 0."""
    return [
        (day, str(upload.mark * (day == upload.attempts))) for day in range(1, upload.attempts + 1)
    ]


def canvas(upload):
    who = upload.members[0]
    name = re.sub(r"_(\d+)_", r"\1", who.team or f"{who.last}, {who.first}").lower()
    stem = re.sub(r"\W", "", f"{name}{'_LATE' * (upload.attempts == 3)}_{who.number}")
    return {f"{stem}_{500 + upload.mark}_{upload.file}": str(upload.mark)}


def moodle(upload):
    who = upload.members[0]
    name = re.sub("'", "", who.team or who.name).replace("_", " ")
    number = upload.mark if who.team else who.number
    return {f"{name}_{number}_assignsubmission_file/{upload.file}": str(upload.mark)}


def blackboard(upload):
    who, files = upload.members[0], {}
    for day, text in attempts(upload):
        stem = f"HW_1_{who.team or who.login}_attempt_2027-03-0{day}-10-00-00"
        receipt = f"Name: {who.team}" if who.team else f"Name: {who.name} ({who.login})"
        files |= {f"{stem}.txt": receipt, f"{stem}_{upload.file}": text}
    return files


def brightspace(upload):
    who = upload.members[0]
    name = f"{who.team} - {who.name}" if who.team else who.name
    return {
        f"{who.number}-5 - {name} - Mar 9, 2027 {day + 8}15 AM/{upload.file}": text
        for day, text in attempts(upload)
    }


def gradescope(upload):
    return {f"submission_{upload.mark}{day}/{upload.file}": text for day, text in attempts(upload)}


def gradescope_metadata(uploads):
    lines = []
    for upload in uploads:
        people = [f'  - {{":name": "{p.name}", ":email": {p.login}@x.edu}}' for p in upload.members]
        for day, _ in attempts(upload):
            time = f"  :created_at: 2027-03-0{day} 10:00:00 Z"
            lines += [f"submission_{upload.mark}{day}:", time, "  :submitters:", *people]
    return "\n".join(lines)


def classroom(upload):
    who = upload.members[0]
    return {f"hw-1-submissions/hw-1-{who.team or who.login}/{upload.file}": str(upload.mark)}


OWN_COLUMN = {
    canvas: ("canvas id", "{0.number}"),
    moodle: ("Identifier", "Participant {0.number}"),
    classroom: ("github username", "{0.login}"),
}


def roster_of(people, system, with_teams, with_ids):
    columns = [("name", "{0.name}"), ("login", "{0.login}"), ("email", "{0.login}@x.edu")]
    columns += [("team", "{0.team}")] if with_teams else []
    columns += [OWN_COLUMN[system]] if with_ids and system in OWN_COLUMN else []
    rows = [[form.format(person) for _, form in columns] for person in people if person.listed]
    csv.writer(text := io.StringIO()).writerows([[title for title, _ in columns], *rows])
    return text.getvalue()


def graded(folder):
    with open_class_list(folder / "all.zip", folder / "roster.csv") as group:
        texts = [[path.read_text() for path in handin.files().values()] for handin in group.handins]
    works = [Work(handin, None, {}) for handin in group.handins]
    marks = [[Mark(float(text), "")] for (text,) in texts]
    return Gradebook(RUBRIC, assemble(RUBRIC, group, works, marks, {}), roster=group.roster)


def cells(table, key, mark):
    return [(row[key], row[mark]) for row in csv.DictReader(io.StringIO(table or "")) if row[key]]


@pytest.mark.parametrize("system", [canvas, moodle, blackboard, brightspace, gradescope, classroom])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(classes(), st.booleans(), st.booleans())
def test_every_mark_goes_to_its_author_or_to_nobody(system, made, with_teams, with_ids):
    people, uploads = made
    files = {name: text for upload in uploads for name, text in system(upload).items()}
    if system is gradescope:
        files["submission_metadata.yml"] = gradescope_metadata(uploads)
    earned = dict.fromkeys(people, 0) | {p: each.mark for each in uploads for p in each.members}
    by_name = not with_ids or system in (brightspace, gradescope)
    spelt = [sorted(re.sub(r"[\W_]", "", p.name.replace("ë", "e"))) for p in people]
    # Nothing tells a stranger from the namesake whom the roster has.
    namesakes = (p for p, s in zip(people, spelt, strict=True) if spelt.count(s) > 1)
    assume(not by_name or all(person.listed for person in namesakes))
    with TemporaryDirectory() as name:
        roster = roster_of(people, system, with_teams, with_ids)
        try:
            book = graded(write(Path(name), {"all.zip": zip_of(files), "roster.csv": roster}))
        except InputError as error:
            assert "match nobody" in error.message
            book = Gradebook(RUBRIC, [])
    by_login = {person.login: str(mark) for person, mark in earned.items()}
    by_number = {str(person.number): str(mark) for person, mark in earned.items()}
    by_record = {f"Participant {number}": mark for number, mark in by_number.items()}
    uploaded = cells(gradebooks.moodle_csv(book), "Username", "HW")
    for rows, right in (
        (uploaded, by_login),
        (cells(gradebooks.blackboard_csv(book), "Username", "HW"), by_login),
        (cells(gradebooks.brightspace_csv(book), "Username", "HW Points Grade"), by_login),
        (cells(gradebooks.canvas_csv(book), "ID", "HW"), by_number),
        (cells(gradebooks.moodle_worksheet(book), "Identifier", "Grade"), by_record),
    ):
        assert all(mark in ("", right[key]) for key, mark in rows)
    if system is moodle:
        owners = {re.search(r"_(\d+)_assign", name)[1]: text for name, text in files.items()}
        own = [(own_address(grade), grade) for grade in book.grades if own_address(grade)]
        for address, grade in [*own, *group_addresses(book.grades)]:
            assert float(owners[address.name.split("_")[1]]) == grade.total
    # With a full roster, "nobody" is no way out.
    if with_teams and with_ids and system in (canvas, moodle) and all(p.listed for p in people):
        assert dict(uploaded) == by_login
