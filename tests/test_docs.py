"""The commands in the docs really run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from referee.cli.commands import COMMANDS
from referee.proxy.sandbox import choose_tier
from tests.engines import on_path
from tests.support import REFEREE, ROOT, referee

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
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


@pytest.mark.usefixtures("one_checkup")
@pytest.mark.parametrize("page", list(filter(script_of, PAGES)), ids=lambda page: page.name)
def test_the_commands_run(page, tmp_path, finished):
    for program in (each for word in NEEDS if word in script_of(page) for each in NEEDS[word]):
        if not on_path(program):
            pytest.skip(f"{program} is not installed")
    if re.search("referee (run|grade) ", script_of(page)) and choose_tier("auto") == "none":
        pytest.skip("no sandbox works here")
    for folder in ("examples", "test-cases"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    env = os.environ | {"PATH": f"{Path(REFEREE).parent}{os.pathsep}{os.environ['PATH']}"}

    for line in script_of(page).replace("\\\n", "").splitlines():
        if (long := LONG_RUN.match(line)) and not (tmp_path / long[2]).exists():
            shutil.copytree(finished(long[1]), tmp_path / long[2], symlinks=True)
        elif line.startswith("referee ") and not NEEDS_A_SHELL.search(line):
            words = shlex.split(line, comments=True)[1:]
            referee(*words, *(("--jobs", 1) if words[0] in WITH_WORKERS else ()), cwd=tmp_path)
        else:
            command = ["bash", "-exc", line]
            done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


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
