"""The instructor's files over a submission, and the choice of a function."""

from zipfile import ZipFile

import pytest

from referee import read_standings, run_contest
from referee.engine.files.errors import InputError
from referee.engine.registry import find_game
from referee.proxy.intake import BotBuilder, NoVerdict, load_environment, pack
from referee.proxy.kits import write_kit
from tests.support import ROOT, referee, referee_json

SHOW = "import game\nprint(game.WHOSE)\n"
THEIRS, OURS = "WHOSE = 'student'\n", "WHOSE = 'staff'\r\n"
FIRST = "def choose_move(state, turn):\n    return turn.moves[0]\n"


@pytest.fixture
def course(write, tier, tmp_path):
    def course(keys="overlay: given\n", given={"game.py": OURS}):  # noqa: B006
        files = {f"given/{name}": text for name, text in given.items()}
        folder = write(files | {"environment.yml": keys}, "course")
        return BotBuilder(tier, load_environment(folder / "environment.yml"), tmp_path)

    return course


@pytest.mark.parametrize(
    ("files", "note"),
    [
        ({"bot.py": SHOW}, "were added: game.py"),
        ({"bot.py": SHOW, "Game.py": THEIRS}, "replaced the submission's own Game.py"),
        ({"bot.py": SHOW, "game/__init__.py": THEIRS}, "own game/__init__.py"),
        ({"src/bot.py": SHOW, "src/game.py": THEIRS, "tests/a.py": ""}, "own src/game.py"),
    ],
)
def test_the_instructors_copy_wins_and_the_student_is_told(course, write, says, files, note):
    bot = course().prepare_folder(write(files))
    assert says(bot) == "staff"
    assert note in " ".join(bot.notes)


def test_a_module_further_down_is_the_students_own(course, write, says):
    files = {"bot.py": "from mine import game\nprint(game.WHOSE)\n", "mine/game.py": THEIRS}
    assert says(course().prepare_folder(write(files))) == "student"


def test_a_folder_of_the_course_is_not_taken_for_a_wrapper(course, write, says):
    builder = course(given={"src/game.py": OURS})
    assert says(builder.prepare_folder(write({"hw/src/bot.py": SHOW}))) == "staff"


@pytest.mark.parametrize(
    "files",
    [
        {"Agent.py": THEIRS},
        {"agent (1).py": THEIRS},
        {"src/agent.py": "from part import *", "src/part.py": THEIRS, "notes.py": ""},
        {"agent.py": THEIRS, "old/agent.py": OURS},
    ],
)
def test_the_instructors_driver_finds_the_module_that_was_meant(course, write, says, files):
    given = {"bot.yml": "run: main.py", "main.py": "import os, agent\nprint(agent.WHOSE)\n"}
    assert says(course(given=given).prepare_folder(write(files))) == "student"


def test_a_function_plays_in_place_of_a_leftover_starter(builder, write, tmp_path):
    write_kit("python", tmp_path / "ada", find_game("chess"), "chess")
    assert (
        builder.prepare_folder(write({"mine.py": FIRST}, "ada")).function == "mine.py:choose_move"
    )

    released = (ROOT / "tests/fixtures/release-1/kits/python-board/bot.py").read_text()
    bot = builder.prepare_folder(write({"bot.py": released, "mine.py": FIRST}, "bob"))
    assert not bot.function
    assert "the unchanged starter bot.py plays, and not mine.py" in bot.notes[-1]

    starter = (ROOT / "proxy/kits/templates/python/function/bot.py").read_text()
    bot = builder.prepare_folder(write({"bot.py": starter, "mine.py": "def chose(s): ..."}, "cy"))
    assert "bot.py is the unchanged starter, and no other file has choose_move" in bot.notes


def test_a_reference_bot_keeps_its_own_files(course, write, says):
    reference = write({"bot.py": SHOW, "game.py": THEIRS}, "course/minimax")
    assert says(course().for_references().prepare_folder(reference)) == "student"
    assert (
        says(course("overlay: given\nreferences: minimax").prepare_folder(reference)) == "student"
    )


def test_the_files_count_in_the_digest_and_travel_with_the_bot(course, write, says, builder):
    folder = write({"bot.py": SHOW})
    first = course().prepare_folder(folder)
    second = course(given={"game.py": "WHOSE = 'mended'\n"}).prepare_folder(folder)
    assert len({builder.prepare_folder(folder).digest, first.digest, second.digest}) == 3
    assert says(builder.unpack(pack(first))) == "staff"


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("version: 1\noverlay: gone.py", r"environment.yml:2.*there is no .*gone.py"),
        ("overlay: .", "holds this file"),
        ("overlay: [given, given/game.py]", "game.py twice"),
        ("call: get move", "is MODULE:NAME"),
        ("call: agent.py", "needs the function too"),
    ],
)
def test_a_mistake_in_the_environment_is_the_instructors(course, keys, message):
    with pytest.raises(InputError, match=message):
        course(keys)


def test_the_function_is_chosen_among_several_files(builder, write):
    base = {"player.py": FIRST, "mine.py": f"import player\n{FIRST}#"}
    bot = builder.prepare_folder(write(base))
    assert bot.function == builder.unpack(pack(bot)).function == "mine.py:choose_move"
    with pytest.raises(NoVerdict, match=r"several files have the function: a\.py, b\.py"):
        builder.prepare_folder(write({"a.py": FIRST, "b.py": f"{FIRST}#"}, "bob"))
    missing = builder.prepare_folder(write({"bot.yml": "call: agent:act", "a.py": FIRST}, "cy"))
    assert "needs a file agent.py" in missing.failure


def test_a_library_that_it_declares_and_the_host_lacks_gives_no_verdict(builder, write):
    files = {"requirements.txt": "referee\nnumpy\n", "bot.py": f"import referee\n{FIRST}"}
    assert builder.prepare_folder(write(files)).function
    with pytest.raises(NoVerdict, match="it needs numpy from"):
        builder.prepare_folder(write({"bot.py": f"import referee, numpy\n{FIRST}"}))


def test_a_class_is_graded_through_the_instructors_driver(write, tmp_path, sandboxed):
    driver = "import agent\ndef choose_move(state, turn):\n    return agent.pick(turn.moves)\n"
    write(
        {
            "driver.py": driver,
            "bot.yml": "call: driver:choose_move\n",
            "reference.py": FIRST,
            "rubric.yml": "game: chess\noptions: {max-plies: 4}\n"
            "environment: {overlay: [driver.py, bot.yml]}\nchecks:\n"
            "- {name: Fair, kind: clean-play, against: [reference.py], matches: 1, points: 4}\n",
            "class/ada/agent.py": "def pick(moves):\n    return moves[0]\n",
            "class/bob/agent.py": "def pick(moves):\n    return moves[99]\n",
        },
        "hw",
    )
    arguments = "grade", "hw/rubric.yml", "hw/class", "--out", "out", "-j", 1
    graded = referee_json(*arguments, cwd=tmp_path)
    assert [each["total"] for each in graded["grades"]] == [4, 0]
    assert (tmp_path / "out/feedback/bob/environment/overlay/driver.py").read_text() == driver
    referee("gradescope", "hw/rubric.yml", cwd=tmp_path)
    assert "course/driver.py" in ZipFile(tmp_path / "autograder.zip").namelist()


def test_a_swiss_that_release_1_began_resumes(tmp_path):
    """That release took ada's src/ off, and ran the others' functions as programs."""
    ZipFile(ROOT / "tests" / "fixtures" / "release-1-kept-folder.zip").extractall(tmp_path)
    file = tmp_path / "contest.yml"
    file.write_text(file.read_text().replace("rounds: 1", "rounds: 2"))
    run_contest(file, tmp_path / "out", jobs=1)
    assert [row["played"] for row in read_standings(tmp_path / "out")["standings"]] == [4] * 4
    (tmp_path / "bots" / "ada" / "src" / "book.txt").write_text("d2d4")
    with pytest.raises(InputError, match="'ada' has changed"):
        run_contest(file, tmp_path / "out", jobs=1)
