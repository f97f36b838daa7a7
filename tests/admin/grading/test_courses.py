"""Whole rubrics through the commands: ladders, manual marks, openings, scores and dry runs."""

import shlex
import shutil

import pytest
from lxml import html

from referee.admin.grading.rubric import load_rubric, read_course
from tests.admin.grading.classroom import board_bot, grade, rows, totals, write, write_rubric
from tests.admin.grading.simulated import check, loaded, sound_work
from tests.support import referee, referee_json

GRADE = "grade", "rubric.yml", "class", "--out", "out", "-j1"
DILEMMA = {"game": "dilemma", "options": {"rounds": 3}}
COOPERATES, DEFECTS = (board_bot(f'<MOVE text="{move}"/>') for move in ("cooperate", "defect"))


def page_of(folder, name, whose="feedback"):
    return html.parse(folder / "out" / whose / name / "index.html").getroot()


def words(element):
    return " ".join(element.text_content().split())


def commands(page):
    return [shlex.split(pre.text)[1:] for pre in page.xpath("//pre[@class='command']")]


def test_each_rung_of_a_ladder_has_its_points_and_a_student_skips_the_staffs(tmp_path):
    staff = {"staff/dove.sh": COOPERATES, "staff/hawk.sh": DEFECTS}
    write(tmp_path, staff | {"class/a/run.sh": DEFECTS})
    rungs = [
        {"against": "staff/dove.sh", "points": 4},
        {"against": "staff/hawk.sh", "points": 6, "name": "Hard", "at-least": "100%"},
    ]
    ladder = {"name": "Ladder", "kind": "ladder", "matches": 1, "max-matches": 1, "rungs": rungs}
    write_rubric(tmp_path, ladder, check("manual"), **DILEMMA)

    (found,) = referee_json(*GRADE, cwd=tmp_path, status=3)["grades"]
    marks = [(each["name"], each["score"]) for each in found["checks"]]
    assert marks == [("Ladder: dove", 4), ("Ladder: Hard", 3), ("manual", None)]
    assert (found["status"], rows(tmp_path / "out/canvas.csv")[-1][-1]) == ("ungraded", "")

    write(tmp_path, {"marks.csv": "student,check,points\na,manual,8\n"})
    (found,) = referee_json(*GRADE, "--overrides", "marks.csv", cwd=tmp_path)["grades"]
    assert found["total_low"] < found["total"] == 15 < found["total_high"]
    assert [each["score_low"] is None for each in found["checks"]] == [False, False, True]

    (tmp_path / "staff/hawk.sh").unlink()
    said = referee("check", "rubric.yml", "class/a", "-j1", cwd=tmp_path).stdout
    assert "'Ladder: Hard' (6 points) is skipped: it plays against staff/hawk.sh" in said
    assert "'manual' (10 points) is skipped" in said and "Total: 4 of 4" in said
    assert "rubric.yml:" in referee(*GRADE, cwd=tmp_path, status=2).stderr


def test_a_ladders_precision_is_that_of_its_rungs_together(tmp_path):
    rungs = [{"against": f"builtin:{k}", "points": p} for k, p in (("random", 1), ("greedy", 9))]
    parts = loaded(tmp_path, check("ladder", rungs=rungs, precision=2))
    assert sum(part.options.precision**2 for part in parts) == pytest.approx(2**2)


def test_repeats_are_reported_and_openings_end_them(tmp_path):
    write(tmp_path, {"class/a/run.sh": board_bot(), "rival.sh": board_bot()})
    rate = check("win-rate", against="rival.sh", matches=4, max_matches=4)
    game = {"game": "othello", "options": {}, "seed": 2**70}
    write_rubric(tmp_path, rate, **game)
    book = grade(tmp_path)
    assert "2 of the matches repeated" in book.grades[0].marks[0].summary
    assert "'openings: random' would vary them" in book.notices[0]
    write_rubric(tmp_path, rate, **game, openings="Random")
    book = grade(tmp_path)
    assert (book.jobs_run, book.notices) == (4, [])


def test_a_books_openings_go_to_every_seat_and_opponent(tmp_path):
    book = [f"4k3/8/8/8/8/8/8/{rank} w - - 0 1" for rank in ("R3K3", "Q3K3")]
    write(tmp_path, {"book.epd": "\n".join(book)})
    against = ["builtin:random", "builtin:greedy"]
    checks = check("clean-play", against=against), check("win-rate", position=book[0])
    varied, fixed = loaded(tmp_path, *checks, game="chess", options={}, openings="book.epd")
    setups = [varied.set_up(sound_work(), 1, number) for number in range(8)]
    assert len({(s.fixture.settings.position, s.opponent.name, s.seats) for s in setups}) == 8
    assert {s.fixture.settings.position for s in setups} == set(book)
    starts = {fixed.set_up(sound_work(), 1, n).fixture.settings.position for n in range(4)}
    assert starts == {book[0]}


def test_a_solo_game_is_marked_by_its_score_and_its_command_repeats_it(tmp_path):
    write(tmp_path, {"class/a/run.sh": board_bot()})
    score = check("score", at_least=50_000, zero_at=10, matches=1, openings="random")
    write_rubric(tmp_path, score, game="2048", options={})
    (total,) = totals(grade(tmp_path)).values()
    play = commands(page_of(tmp_path, "a"))[0]
    (player,) = referee_json(*play, cwd=tmp_path / "out/feedback/a")["players"]
    assert 0 < total == round(10 * (player["score"] - 10) / 49_990, 2)


def test_a_solo_game_that_just_ends_is_no_victory(tmp_path):
    write(tmp_path, {"class/a/run.sh": board_bot()})
    write_rubric(tmp_path, check("scenario", openings="random", matches=1), game="2048", options={})
    assert totals(grade(tmp_path)) == {"a": 0}


def test_standing_by_score_finds_a_student_whose_work_has_changed(tmp_path):
    roster = "name,login\nAnn Sample,ann\n"
    write(tmp_path, {"entries/ann/run.sh": COOPERATES, "roster.csv": roster})
    write(tmp_path, {"class/Ann Sample/run.sh": DEFECTS, "low.sh": COOPERATES, "high.sh": DEFECTS})
    contest = "game: dilemma\noptions: {rounds: 3}\nrounds: 1\nroster: roster.csv\n"
    write(tmp_path, {"contest.yml": contest + "players: [entries/*, low.sh, high.sh]\n"})
    referee("run", "contest.yml", "--out", "ran", "-j1", cwd=tmp_path)
    standing = check("standing", contest="ran", low="low", high="high", floor="30%")
    write_rubric(tmp_path, standing, **DILEMMA, roster="roster.csv")
    (mark,) = grade(tmp_path).grades[0].marks
    assert mark.score == 3 and mark.summary.startswith("Its mean score is 4.50")


def test_a_dry_run_gives_the_floor_the_luck_and_the_cost_of_precision(tmp_path):
    write(tmp_path, {"class/a/run.sh": DEFECTS, "rival.sh": COOPERATES})
    fair = check("clean-play", against="rival.sh", matches=1, precision=0.5)
    write_rubric(tmp_path, check("starts"), fair, check("manual"), **DILEMMA)
    found = referee_json(*GRADE, "--dry-run", cwd=tmp_path)
    floor = [(each["name"], each["total"], each["points"]) for each in found["floor"]]
    assert floor == [("Starter kit", 20, 20), ("Do-nothing bot", 10, 20)]
    row = found["checks"][1]
    assert (row["luck"]["points"], row["luck"]["matches_needed"], row["trials"]) == (9.8, 385, 385)
    assert found["hours"] == pytest.approx(385 * row["seconds_each"] / 3600, rel=0.05)


def test_the_big_figure_is_the_mark_with_its_arithmetic(tmp_path):
    names = "late_LATE_1_11_run.sh", "set_2_12_run.sh"
    write(tmp_path / "class", dict.fromkeys(names, DEFECTS) | {"dead_3_13_run.sh": "exit 1"})
    write(tmp_path, {"appeals.csv": "student,points,reason\nset,12.5,Agreed\n"})
    checks = check("starts"), check("starts", name="Again"), check("starts", name="X", hidden=True)
    write_rubric(tmp_path, *checks, **DILEMMA, late={"per-day": "20%"}, overrides="appeals.csv")
    grade(tmp_path)
    late, settled, dead = (page_of(tmp_path, name) for name in ("late", "set", "dead"))
    assert [words(page.find_class("total")[0]) for page in (late, settled)] == [
        "24 / 30",
        "12.5 / 30",
    ]
    assert list(map(words, late.xpath("//tr")))[2:] == [
        "Hidden checks 10 / 10",
        "All the checks 30 / 30",
        "It is marked late, which counts as one day: 20% is taken off. −6",
        "Your mark 24 / 30",
    ]
    assert words(settled.xpath("//tr")[-2]) == "The instructor set your mark: Agreed −17.5"
    assert words(dead).count("It did not register") == 1 == len(commands(dead))
    assert "X (hidden)" in words(page_of(tmp_path, "late", "staff").find(".//table"))


def test_commands_carry_the_environment_and_the_instructors_mends(tmp_path):
    """Without either, the bot would not even start."""
    language = {"shout": {"suffixes": [".shout"], "run": "sh {main}"}}
    wrong = board_bot('<MOVE text="shrug"/>')
    write(tmp_path / "class/a", {"one.shout": "exit 1", "two.shout": wrong})
    write(tmp_path, {"appeals.csv": "student,run,reason\na,two.shout,Two entry points\n"})
    top = {"environment": {"Languages": language}, "overrides": "appeals.csv"}
    write_rubric(tmp_path, check("clean-play", matches=1), **DILEMMA, **top)
    grade(tmp_path)
    play, test, _ = commands(page_of(tmp_path, "a"))
    away = shutil.move(tmp_path / "out/feedback/a", tmp_path / "away")
    assert referee_json(*play, cwd=away)["players"][0]["foul"]["rule"] == "bad-move-text"
    assert "bad-move-text" in referee(*test, cwd=away, status=1).stdout


def test_requirements_and_jars_are_copied_and_folders_are_named(tmp_path):
    write(tmp_path / "env", {"needs.txt": "numpy\n", "lib/a.jar": b"\0", "data/x": ""})
    write(tmp_path, {"env/e.yml": "requirements: needs.txt\njars: lib\nfolders: data\n"})
    files = read_course(write_rubric(tmp_path, environment="env/e.yml")).environment_files
    away = write(tmp_path / "away", files)
    write_rubric(away, check("manual"), environment="environment/environment.yml")
    there = load_rubric(read_course(away / "rubric.yml")).course.builder.environment
    assert (there.requirements.read_text(), there.jars[0].read_bytes()) == ("numpy\n", b"\0")
    assert there.jars[0].is_relative_to(away) and there.folders == (tmp_path / "env/data",)
    assert files["environment/environment.yml"].startswith("# A full path")
    handout = load_rubric(read_course(away / "rubric.yml")).checks[0].handout
    assert "put the paths of your own copies" in handout.play(["a", "b"], 1).purpose


@pytest.mark.parametrize("game", ["tron", "openspiel/kuhn_poker"])
def test_cases_work_in_simultaneous_and_unwritable_games(tmp_path, game):
    """A foul's case serves as the instructor's, and as a student's own and a student's copy."""
    if game.startswith("openspiel"):
        pytest.importorskip("pyspiel")
    write(tmp_path, {"class/a/run.sh": board_bot('<MOVE text="?"/>')})
    write_rubric(tmp_path, check("clean-play", matches=1), game=game, options={})
    grade(tmp_path)
    _, test, _ = commands(page_of(tmp_path, "a"))
    referee(*test, cwd=tmp_path / "out/feedback/a", status=1)
    case = (tmp_path / "out/feedback/a" / test[1]).read_text()
    constant = f"cat >/dev/null; echo '{case.split()[0]}/>'"
    write(tmp_path, {"given.xml": case, "class/a/tests/a.xml": case, "class/a/tester.sh": constant})
    write(tmp_path / "class/b", {"run.sh": board_bot(), "tests/b.xml": case.replace("?", "!")})
    cases = [check(kind, cases="given.xml") for kind in ("player-cases", "tester-cases")]
    write_rubric(tmp_path, *cases, check("test-suite"), game=game, options={})
    a, b = grade(tmp_path).grades
    assert a.total == 0 and a.marks[1].summary == "It gives the same answer to every case."
    assert b.marks[0].score == 10 and b.marks[2].score > 0
