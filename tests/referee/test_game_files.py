"""An operator's game in several files: what it imports, what it declares, and where those go."""

import base64
import gzip
import hashlib
import io
import json
import re
import sys
from zipfile import ZipFile

import pytest

from referee.admin.match.settings import match_settings
from referee.engine.game_files import game_digest, game_files
from referee.engine.registry import find_game
from referee.proxy.sandbox import choose_tier
from tests.admin.grading.classroom import write
from tests.in_process import no_games_loaded
from tests.support import referee, referee_json

GAME = """\
import random, referee
import sizes
from rules.take import take

PILE = referee.DataFile("data/pile.txt")

class Pile(referee.BoardState):
    def __init__(self, left): self.left = left
    def position(self): return str(self.left)
    def to_move(self): return self.left % 2
    def moves(self): return ["take"]
    def play(self, move):
        if move != "take": raise referee.BAD_MOVE_TEXT.broken("Say take.")
        self.left = take(self.left)
    def outcome(self):
        import words.ending
        return None if self.left else referee.Outcome.drawn(words.ending.REASON)

class Nim(referee.BoardGame):
    name = "nim"
    def start(self, seats, seed, position=None):
        return Pile(int(position or int(PILE.read_text()) + sizes.EXTRA * bool(random.Random)))

if __name__ == "__main__":
    import solution
"""
FILES = {
    "nim.py": GAME,
    "sizes.py": "EXTRA = 2",
    "rules/__init__.py": "",
    "rules/take.py": "from . import one\ndef take(left): return left - one.ONE",
    "rules/one.py": "import sizes\nONE = sizes.EXTRA // 2",
    "words/ending.py": "REASON = 'empty'",
    "data/pile.txt": "3",
}
BESIDE = {
    "random.py": "raise SystemExit('a bot, and not the library')",
    "solution.py": "BEST = 'take'",
    "rules/unused.py": "",
    "data/marks.csv": "ada,10",
    "rubric.yml": "game: nim.py\nsandbox: none\nchecks: [{name: Fair, kind: clean-play, "
    "matches: 1, points: 1}]",
    "class/ada/run.sh": """echo '<REGISTER name="ada"/><TRUE/>'
while read -r line; do case $line in '<TURN'*) echo '<MOVE text="x"/>' ;; esac; done""",
}
BOTS = "builtin:greedy", "builtin:random"
SECRET = "swordfish"


@pytest.fixture
def course(tmp_path):
    with no_games_loaded():
        yield write(tmp_path / "course", FILES | BESIDE)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def digest(path):
    with no_games_loaded():
        return game_digest(find_game(str(path)).spec)


def everything_in(folder):
    """With what its pages carry in base 64."""
    found = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    for data in found:
        for carried in map(base64.b64decode, re.findall(rb'(?:base64,|gzip">)([\w+/=]+)', data)):
            if carried.startswith(b"\x1f\x8b"):
                found.append(gzip.decompress(carried))
            if carried.startswith(b"PK"):
                found += map((packed := ZipFile(io.BytesIO(carried))).read, packed.namelist())
            found.append(carried)
    return b"".join(found).decode(errors="replace")


def test_a_game_is_what_it_imports_and_declares(course):
    assert {file.name for file in game_files(find_game(str(course / "nim.py")).spec)} == {*FILES}
    done = referee("play", course / "nim.py", *BOTS, "--json")
    assert (json.loads(done.stdout)["turns"], done.stderr) == (5, "")
    assert not {"sizes", "rules", "words"} & sys.modules.keys()
    assert not list(course.rglob("__pycache__"))


def test_two_games_keep_their_own_modules_of_one_name(course, tmp_path, monkeypatch):
    other = write(tmp_path / "other", FILES | {"sizes.py": "EXTRA = 3"})
    monkeypatch.syspath_prepend(course)  # As for a script that lies there.
    games = [find_game(str(folder / "nim.py")) for folder in (course, other)]
    assert [game.start(2, 0).position() for game in games] == ["5", "6"]


@pytest.mark.parametrize(
    "line",
    [
        "import importlib; sizes = importlib.import_module('siz' + 'es')",
        "from . import sizes",
        "import rules.one as one; sizes = one.sizes",
        "import os, sys; sys.path.append(os.path.dirname(__file__)); import sizes; sys.path.pop()",
    ],
)
def test_every_way_to_import_finds_the_same_module(course, line):
    edit(course / "nim.py", "import sizes", line)
    game = find_game(str(course / "nim.py"))
    assert (game.start(2, 0).position(), list(game.warnings)) == ("5", [])
    assert {file.name for file in game_files(game.spec)} == {*FILES}


def test_the_digest_follows_the_games_files_and_no_others(course, tmp_path):
    seen = [digest(course / "nim.py")]
    assert digest(write(tmp_path / "elsewhere", FILES) / "nim.py") == seen[0]
    for name in FILES:
        (course / name).write_text(FILES[name] + "\n")
        seen.append(digest(course / "nim.py"))
    assert len(set(seen)) == len(FILES) + 1


def test_a_game_of_one_file_keeps_the_digest_and_the_description_of_version_1(course):
    text = "import referee\nclass G(referee.BoardGame):\n    data = files = private = 1\n"
    (course / "g.py").write_text(text := text + "    def start(self, *_): ...\n")
    game = find_game(str(course / "g.py"))
    assert game_digest(game.spec) == hashlib.sha256(text.encode()).hexdigest()
    assert "game-files" not in match_settings(game, 2).description()


def test_a_contest_does_not_resume_with_other_data(course):
    contest = "game: nim.py\nrounds: 1\nplayers: ['builtin:random', 'builtin:greedy']"
    run = "run", write(course, {"c.yml": contest}) / "c.yml", "--out", course / "out", "--jobs"
    assert referee_json(*run, 2)["matches"] == 2
    (course / "data/pile.txt").write_text("4")
    assert "game-files: was" in referee(*run, 1, status=2).stderr


def test_the_files_reach_the_student_and_gradescope_and_nothing_beside_them_does(course):
    referee("grade", "rubric.yml", "class", "--out", "out", "--jobs", 1, cwd=course)
    (feedback,) = (course / "out/feedback").iterdir()
    (main,) = feedback.rglob("nim.py")
    handed = {path.relative_to(main.parent).as_posix() for path in main.parent.rglob("*.*")}
    assert {name for name in handed if not name.endswith(".xml")} == {*FILES}
    assert referee_json("play", main, *BOTS)["turns"] == 5

    edit(course / "sizes.py", "EXTRA", "import yaml, chess\nEXTRA")
    referee("gradescope", "rubric.yml", cwd=course)
    with ZipFile(course / "autograder.zip") as packed:
        names = {name[7:] for name in packed.namelist() if name.startswith("course/")}
        assert re.search(r"(?m)^chess==\d", packed.read("requirements.txt").decode())
    assert names == {*FILES, "rubric.yml"}


def test_an_undeclared_file_is_warned_of_and_goes_only_where_the_staff_are(course):
    edit(course / "nim.py", "referee.DataFile(", "pathlib.Path(__file__).parent.joinpath(")
    edit(course / "nim.py", "import random,", "import pathlib, random,")
    said = referee("gradescope", "rubric.yml", cwd=course, process=True).stderr
    assert "nim.py:22: warning: the game reads data/pile.txt, which it does not declare" in said
    assert "course/data/pile.txt" in ZipFile(course / "autograder.zip").namelist()

    edit(course / "nim.py", "class Pile", "PILE.read_text()\nclass Pile")
    done = referee("grade", "rubric.yml", "class", "--out", "out", "--jobs", 1, cwd=course)
    assert 'referee.DataFile("data/pile.txt")' in done.stdout + done.stderr
    assert not list((course / "out").rglob("pile.txt"))
    assert "also needs data/pile.txt" in everything_in(course / "out/feedback")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("data/pile.txt", "data/piles.txt", "nim.py:5: error: DataFile('data/piles.txt') names"),
        ("data/pile.txt", ".", "and not all of it"),
        ("data/pile.txt", "../course/../x", "inside the game's folder"),
        ("PILE.read", "referee.DataFile('solution.py').read", "nim.py:22: error: DataFile("),
        ("import sizes", "import broken", "broken.py:2: error: "),
    ],
)
def test_a_mistake_in_its_files_is_named_with_its_line(course, old, new, says):
    write(course, {"broken.py": "\n)"})
    edit(course / "nim.py", old, new)
    assert says in referee("moves", course / "nim.py", status=2).stderr


@pytest.fixture
def secretive(course):
    """Its position holds a word from private data, and its views do not."""
    write(course, {"data/word.txt": SECRET})
    for old, new in {
        "class Pile": "WORD = referee.DataFile('data/word.txt', private=True)\nclass Pile",
        "return str(self.left)": "return f'{self.left} {WORD.read_text()}'\n"
        "    def view(self, seat): return str(self.left)",
        "int(position or": "int(position and position.split()[0] or",
        'name = "nim"': 'name, hidden = "nim", True',
    }.items():
        edit(course / "nim.py", old, new)
    return course


def test_private_data_reaches_no_student(secretive):
    edit(secretive / "rubric.yml", "}]", "}, {name: Odd, kind: probe, points: 1}]")
    referee("grade", "rubric.yml", "class", "--out", "out", "--jobs", 1, cwd=secretive)
    seen = everything_in(secretive / "out/feedback")
    assert "data that only the staff may see" in seen and SECRET not in seen
    referee("gradescope", "rubric.yml", cwd=secretive)
    assert "course/data/word.txt" in ZipFile(secretive / "autograder.zip").namelist()


@pytest.mark.parametrize("kind", ["test-suite", "tester-cases, run: x, cases: ."])
def test_students_own_cases_and_admins_cannot_ask_for_private_data(secretive, kind):
    edit(secretive / "rubric.yml", "clean-play, matches: 1", kind)
    said = referee("check", "rubric.yml", "class/ada", cwd=secretive, status=2).stderr
    assert said.startswith("rubric.yml:3") and "this game has private data" in said


def test_private_data_reaches_no_log_and_no_replay(secretive):
    (secretive / "public").mkdir()
    play = "play", "nim.py", "builtin:garbler", "builtin:random", "--log", "public/log.xml"
    referee(*play, cwd=secretive)
    referee("report", "public/log.xml", "--game", "nim.py", cwd=secretive)
    assert (secretive / "public/log.html").exists()
    seen = everything_in(secretive / "public")
    assert '"frames"' in seen and SECRET not in seen


@pytest.mark.parametrize("when", ["", "WORD.read_text()\n"], ids=["in play", "on loading"])
def test_a_built_in_bot_plays_without_reading_private_data(secretive, when):
    telling = "def greedy_move(self, *_): print(WORD.read_text(), file=__import__('sys').stderr)"
    edit(secretive / "nim.py", "def moves", f"{telling}\n    def moves")
    edit(secretive / "nim.py", "class Pile", f"{when}class Pile")
    result = referee_json("play", "nim.py", *BOTS, "--log", "log.xml", cwd=secretive)
    assert result["turns"] == 5 and SECRET not in (secretive / "log.xml").read_text()


@pytest.mark.parametrize("tier", ["bwrap", "landlock"])
def test_no_sandbox_shows_private_data(secretive, tier):
    try:
        choose_tier(tier)
    except Exception:
        pytest.skip(f"{tier} does not work here")
    write(secretive, {"spy/run.sh": f"cat {secretive}/data/word.txt >&2"})
    play = "play", "nim.py", "spy", "builtin:random", "--sandbox", tier
    referee(*play, "--log", "log.xml", cwd=secretive)
    assert re.search("cat: .*word.txt", log := (secretive / "log.xml").read_text())
    assert SECRET not in log
    write(secretive, {"environment.yml": "folders: [data]"})
    refused = referee(*play, "--environment", "environment.yml", cwd=secretive, status=2)
    assert "word.txt: error: this is the game's private data" in refused.stderr


def test_a_bot_is_not_made_from_the_folder_that_holds_private_data(secretive):
    write(secretive, {"c.yml": "game: nim.py\nplayers: ['builtin:random', data]"})
    for command in ("play", "nim.py", "me=.", BOTS[0]), ("run", "c.yml", "--out", "o", "--jobs", 2):
        assert "the game's private data" in referee(*command, cwd=secretive, status=2).stderr


def test_the_cheater_fouls_although_the_rules_are_closed_to_it(secretive):
    edit(secretive / "nim.py", "class Pile", "WORD.read_text()\nclass Pile")
    result = referee_json("play", "nim.py", "builtin:cheater", "builtin:random", cwd=secretive)
    assert [player["name"] for player in result["players"] if player["foul"]] == ["cheater"]


def test_a_worker_probes_a_game_that_was_not_the_first_to_be_loaded(course):
    (course / "first.py").write_text(GAME)
    probe = "{name: Odd, kind: probe, game: nim.py, situations: 1, points: 1}"
    edit(course / "rubric.yml", "game: nim.py", "game: first.py")
    edit(course / "rubric.yml", "}]", f"}}, {probe}]")
    said = referee("grade", "rubric.yml", "class", "--out", "out", "--jobs", 2, cwd=course)
    assert "referee error" not in said.stderr


def test_a_report_takes_a_game_by_its_folder(course):
    (course / "nim.py").rename(course / "game.py")
    referee("play", course, *BOTS, "--log", "log.xml", cwd=course)
    referee("report", "log.xml", "--game", course, cwd=course)
    assert (course / "log.html").exists()
