import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest

from referee.admin.grading.rubric import load_for_one_student, read_course
from referee.admin.grading.run import grade_one
from referee.admin.series.workers import Workers
from tests.admin.grading.classroom import COURSE, STARTS, bot, shell_bot, write, write_rubric
from tests.support import referee

SNOOP = """
import os, sys
for path, mode in {attempts!r}:
    try:
        open(path, mode).close()
        print("OPENED", path, file=sys.stderr)
    except PermissionError:
        print("refused", file=sys.stderr)
print("uid", os.getuid(), file=sys.stderr)
"""


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write(folder, {"bots/reference.py": bot(), "hw/roster.csv": "name\na", "hw/data/a.txt": "x"})
    shutil.copytree(COURSE / "cases/player", folder / "hw/secret")
    rubric = write_rubric(
        folder / "hw",
        STARTS,
        {"name": "Fair", "kind": "clean-play", "against": "../bots/reference.py", "points": 4}
        | {"matches": 1},
        {"name": "Secret", "kind": "player-cases", "cases": "secret", "points": 3, "hidden": True},
        {"name": "Rank", "kind": "standing", "contest": "c", "low": "a", "high": "b", "points": 1},
        roster="roster.csv",
        environment={"folders": ["data"]},
    )
    done = referee("gradescope", rubric, cwd=folder)
    assert "'Rank' is left out" in done.stderr
    return folder / "autograder.zip"


def test_the_zip_carries_the_referee_and_no_student_data(archive):
    with ZipFile(archive) as packed:
        names = set(packed.namelist())
        assert packed.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert "referee" not in packed.read("requirements.txt").decode()
        assert "lxml" in packed.read("requirements.txt").decode()
    assert {
        "setup.sh",
        "lib/referee/admin/series/store/schema.sql",
        "course/bots/reference.py",
    } <= names
    assert not [name for name in names if name.endswith((".pyc", "roster.csv"))]


def test_a_path_that_will_not_exist_there_is_refused(tmp_path):
    check = {"name": "a", "kind": "player-cases", "cases": str(COURSE / "cases/player")}
    rubric = write_rubric(tmp_path, check | {"points": 1})
    assert "write it relative" in referee("gradescope", rubric, cwd=tmp_path, status=2).stderr


def test_what_is_not_begun_in_time_is_ungraded(tmp_path):
    rubric = load_for_one_student(read_course(write_rubric(tmp_path, STARTS)), hidden=True)
    work = write(tmp_path / "work", {"run.sh": shell_bot()})
    with grade_one(rubric, work, Workers(jobs=1), deadline=0) as (book, _):
        assert book.grades[0].status == "ungraded"


@pytest.fixture
def root(archive):
    """Gradescope's layout, in a folder that other users can reach."""
    if os.name == "nt" or os.geteuid() != 0:
        pytest.skip("only root can start bots as another user")
    with tempfile.TemporaryDirectory(prefix="referee-gradescope-") as top:
        Path(top).chmod(0o755)
        root = Path(top, "autograder")
        ZipFile(archive).extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        write(root, {"submission_metadata.json": "{}"})
        (root / "results").mkdir(mode=0o777)
        shared_python(Path(top, "python"))
        yield root


def shared_python(folder):
    """One with our libraries that another user can run, which a Python in root's home is not."""
    home = Path(sys.base_prefix).is_relative_to(Path.home())
    base = f"/usr/bin/python3.{sys.version_info.minor}" if home else sys.executable
    if not os.path.exists(base):
        pytest.skip("no Python here is within another user's reach")
    subprocess.run([base, "-m", "venv", "--without-pip", folder], check=True)
    write(next(folder.glob("lib/*/site-packages")), {"ours.pth": sysconfig.get_path("platlib")})


def run(root, *words):
    """The tools that would change this machine are replaced by ones that do nothing."""
    tools = write(root.parent / "tools", dict.fromkeys(("apt-get", "useradd"), "#!/bin/sh\n"))
    for tool in tools.iterdir():
        tool.chmod(0o755)
    given = {"REFEREE_BOT_USER": "nobody", "REFEREE_PYTHON": str(root.parent / "python/bin/python")}
    env = os.environ | given | {"PATH": f"{tools}:{os.environ['PATH']}"}
    done = subprocess.run(words, cwd=root, env=env, capture_output=True, text=True, timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def graded(root, source):
    write(root / "submission", {"bot.py": source})
    output = run(root, "./run_autograder")
    return json.loads((root / "results/results.json").read_text()), output


def test_its_scripts_grade_and_keep_bots_from_the_secrets_without_a_sandbox(root):
    run(root, "bash", "source/setup.sh")
    results, _ = graded(root, bot())
    scores = [(test["name"], test["score"], test["visibility"]) for test in results["tests"]]
    assert scores == [("Starts", 5, "visible"), ("Fair", 4, "visible"), ("Secret", 2, "hidden")]
    assert results["score"] == 11
    searches = "def choose_move(state):\n    return max(state.moves(), key=lambda move: "
    results, _ = graded(root, searches + "state.after(move).evaluate(state.to_move()))\n")
    assert [test["score"] for test in results["tests"][:2]] == [5, 4]

    # As in a container where no tier can start.
    tiers = root / "source/lib/referee/proxy/sandbox/__init__.py"
    tiers.write_text(tiers.read_text() + "\n\ndef choose_tier(asked):\n    return 'none'\n")
    attempts = [
        (f"{root}/source/course/hw/secret/last-card.xml", "r"),
        (f"{root}/source/course/hw/rubric.yml", "r"),
        (f"{root}/source/autograder.json", "r"),
        (f"{root}/submission_metadata.json", "r"),
        (f"{root}/results/results.json", "a"),
        (f"{root}/source/lib/referee/admin/match/play.py", "a"),
        (f"{root}/source/course/hw/data/a.txt", "r"),
    ]
    results, output = graded(root, SNOOP.format(attempts=attempts))
    said = results["tests"][0]["output"]
    assert "Sandbox: none" in output and results["score"] == 0
    assert (said.count("refused"), said.count("OPENED")) == (6, 1)
    assert "data/a.txt" in said and "uid 65534" in said
