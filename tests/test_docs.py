"""The commands in the docs really run, and their links lead somewhere."""

import csv
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from referee.cli.commands import COMMANDS
from referee.proxy.sandbox import choose_tier
from tests.admin.grading.classroom import write
from tests.engines import on_path
from tests.support import REFEREE, ROOT, referee

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TUTORIALS = [page for page in PAGES if page.name.startswith("tutorial-")]
# These set up the very environment that the tests run in.
SET_UP = re.compile(r"(?m)^(make |source |git clone |pip install ).*\n")


# The programs that a page needs when its commands hold these words.
NEEDS = {
    "stockfish": ("stockfish", "fairy-stockfish"),
    "examples/engines": ("stockfish",),
    "examples/course": ("cc", "javac", "node"),
}


# Long runs that more than one page shows. Each is run once, and every page gets a copy.
LONG_RUNS = {
    "contest": "run examples/contest/contest.yml",
    "course": "grade examples/course/rubric.yml examples/course/submissions",
}
LONG_RUN = re.compile(rf"(?m)^referee (demo|{'|'.join(LONG_RUNS.values())}) --out (\S+)(?= *#|$)")
NEEDS_A_SHELL = re.compile(r"[|&;<>$`*?~()]")
# These play too few matches to be worth starting workers.
WITH_WORKERS = ("balance", "check", "compare", "fest", "grade", "run")


def script_of(page):
    return SET_UP.sub("", "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page.read_text())))


def steps_of(page):
    """Each command in order, and the files of a tutorial or the README, which begin `# PATH`."""
    for kind, text in re.findall(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text()):
        if kind == "sh":
            yield from SET_UP.sub("", text).replace("\\\n", "").splitlines()
        elif page in (PAGES[0], *TUTORIALS) and (path := re.match(r"# (\S+)\n", text)):
            yield path[1], text


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def finished(shared, request):
    """Gives the folder that one of the long runs has filled."""

    def finished(command):
        if command == "demo":
            return request.getfixturevalue("demo") / "referee-demo"
        (name,) = (name for name, each in LONG_RUNS.items() if each == command)
        words = *command.split(), "--jobs", 1, "--out"
        return shared(name, lambda folder: referee(*words, folder / "out", cwd=ROOT)) / "out"

    return finished


def follow(page, tmp_path, finished=None):
    """Does what the page says, and gives what each `referee` command printed."""
    for program in (each for word in NEEDS if word in script_of(page) for each in NEEDS[word]):
        if not on_path(program):
            pytest.skip(f"{program} is not installed")
    if re.search("referee (run|grade) ", script_of(page)) and choose_tier("auto") == "none":
        pytest.skip("no sandbox works here")
    for folder in ("examples", "test-cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    env = os.environ | {"PATH": f"{Path(REFEREE).parent}{os.pathsep}{os.environ['PATH']}"}

    printed = []
    for line in steps_of(page):
        if isinstance(line, tuple):
            write(tmp_path, dict([line]))
        elif (long := LONG_RUN.match(line)) and not (tmp_path / long[2]).exists():
            shutil.copytree(finished(long[1]), tmp_path / long[2], symlinks=True)
        elif line.startswith("referee ") and not NEEDS_A_SHELL.search(line):
            words = shlex.split(line, comments=True)[1:]
            words += ["--jobs", 1] if words[0] in WITH_WORKERS else []
            words += ["--max-matches", 2] if page in TUTORIALS and words[0] == "compare" else []
            printed.append(referee(*words, cwd=tmp_path).stdout)
        else:
            command = ["bash", "-exc", line]
            done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return printed


@pytest.mark.usefixtures("one_checkup")
@pytest.mark.parametrize(
    "page", [p for p in PAGES if script_of(p) and p not in TUTORIALS], ids=lambda page: page.name
)
def test_the_commands_run(page, tmp_path, finished):
    follow(page, tmp_path, finished)


def test_the_students_tutorial_ends_with_a_bot_that_beats_greedy(tmp_path):
    printed = "".join(follow(ROOT / "docs/tutorial-student.md", tmp_path))
    at_random, _, _ = re.findall(r"(?m)^ +\d +mybot +0 +[\d.]+ +(\w+)", printed)
    assert at_random == "defeat" and "fouled" not in printed
    assert "Record   2 won" in printed and "finished depth" in (tmp_path / "match.xml").read_text()


def test_the_instructors_tutorial_ends_with_the_grades_that_it_says(tmp_path):
    page = ROOT / "docs/tutorial-instructor.md"
    follow(page, tmp_path)
    rows = csv.DictReader((tmp_path / "grades/grades.csv").read_text("utf-8-sig").splitlines())
    totals = [f"{row['name'].title()} gets {float(row['total']):g}" for row in rows]
    assert len(totals) == 3 and [each for each in totals if each not in page.read_text()] == []
    assert "chose_move" in (tmp_path / "grades/feedback/cy/index.html").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_every_command_is_documented():
    text = (ROOT / "docs/commands.md").read_text()
    names = list(COMMANDS)
    assert names and [name for name in names if f"`{name}" not in text] == []
