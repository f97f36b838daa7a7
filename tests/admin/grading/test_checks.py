import json
import re
import shutil

import pytest

from referee.admin.grading.checks.standing import credit
from referee.admin.grading.rubric import read_course
from referee.admin.grading.scheduler import perform
from referee.engine.files.errors import RefereeError
from tests.admin.grading.classroom import ADDER, COURSE, bot, grade, totals, write, write_rubric
from tests.admin.grading.simulated import check, loaded, mark_for, sound_work
from tests.support import ROOT, referee


@pytest.mark.parametrize(
    ("wins_in_ten", "matches", "score"), [(10, 40, 10), (6, 160, 10), (5, 160, 7.5), (1, 40, 0)]
)
def test_only_a_bot_near_the_line_plays_on(tmp_path, wins_in_ten, matches, score):
    (subject,) = loaded(tmp_path, check("win-rate", at_least="60%", zero_at=0.2))
    mark, played = mark_for(subject, lambda n: "victory" if n % 10 < wins_in_ten else "defeat")
    assert (played, mark.score) == (matches, pytest.approx(score))
    assert "95% interval" in mark.summary
    assert sum(loss.points for loss in mark.losses) == pytest.approx(10 - score)


def test_a_draw_is_half_a_win_but_no_mission(tmp_path):
    triggers = str(COURSE / "first-squadron.scm")
    rate, mission = loaded(
        tmp_path, check("win-rate", at_least=1), check("scenario", triggers=triggers)
    )
    assert [mark_for(each, lambda n: "draw")[0].score for each in (rate, mission)] == [5, 0]
    assert "Be the first to lay" in mark_for(mission, lambda n: "draw")[0].losses[0].reason
    assert "draws as half a win" in mark_for(rate, lambda n: "draw")[0].summary


def test_deals_are_played_from_both_seats_unless_a_bot_could_remember(tmp_path):
    def deals(sandbox, **keys):
        (subject,) = loaded(tmp_path, check("win-rate") | keys, sandbox=sandbox)
        return [subject.set_up(sound_work(trusted=False), 1, number) for number in range(4)]

    assert len({each.fixture.seed for each in deals("none")}) == 4
    if read_course(write_rubric(tmp_path)).builder.tier == "none":
        pytest.skip("no sandbox works here")
    seeds = [each.fixture.seed for each in deals("auto")]
    assert [each.seats for each in deals("auto")] == [(0,), (1,), (0,), (1,)]
    assert seeds[0] == seeds[1] != seeds[2] == seeds[3]
    assert [each.fixture.seed for each in deals("auto", name="renamed")] == seeds
    assert not {each.fixture.seed for each in deals("auto", hidden=True)} & set(seeds)


def test_a_partner_is_a_copy_of_the_students_bot(tmp_path):
    (subject,) = loaded(tmp_path, check("clean-play", game="chess/doubles"))
    assert [subject.set_up(sound_work(), 1, number).seats for number in range(2)] == [
        (0, 2),
        (1, 3),
    ]


def test_a_mission_from_a_set_position(tmp_path):
    player = (
        "#!/bin/sh\necho '<REGISTER name=\"b\"/>'\nwhile read -r line; do case $line in\n"
        "'<START'*) echo '<TRUE/>';; '<TURN'*) echo '<MOVE text=\"{}\"/>';; esac; done\n"
    )
    write(
        tmp_path,
        {
            "class/takes/run.sh": player.format("a8a1"),
            "class/waits/run.sh": player.format("h8g8"),
            "rook.scm": "(add-trigger (lambda () (if-kills 'this '>= 1 'unit-rook))"
            " (lambda () (action-victory)))",
        },
    )
    position = "r6k/8/8/8/8/7K/8/R7 b - - 0 1"
    mission = check("scenario", triggers="rook.scm", position=position, seat=1, matches=1)
    write_rubric(tmp_path, mission, game="chess", options={})
    book = grade(tmp_path)
    assert totals(book) == {"takes": 10, "waits": 0}
    assert "Rule 1. The first time that this seat has" in book.grades[1].marks[0].losses[0].reason
    again = book.grades[1].marks[0].losses[1].exhibits[0].commands[0].line
    assert f'--position "{position}" --triggers scenario/rook.scm' in again


def test_a_game_of_ones_own_is_handed_out_with_the_commands(tmp_path):
    wrong = '#!/bin/sh\necho \'<REGISTER name="b"/><TRUE/><MOVE text="99"/>\'\ncat >/dev/null\n'
    write(tmp_path, {"class/a/run.sh": wrong})
    game = str(ROOT / "examples" / "connect_four.py")
    write_rubric(tmp_path, check("clean-play", matches=1), game=game, options={})
    (exhibit,) = grade(tmp_path).grades[0].marks[0].losses[0].exhibits
    play, test, verify = (command.line.split()[1:] for command in exhibit.commands)
    folder = tmp_path / "out/feedback/a"
    assert "99" in referee(*play, cwd=folder).stdout
    assert "99" in referee(*test, cwd=folder, status=1).stdout
    referee(*verify, cwd=folder)


def test_a_suite_scores_by_the_faulty_admins_that_it_exposes(tmp_path):
    for path in (ROOT / "test-cases" / "squadron").rglob("*.xml"):
        other_cards = re.sub(
            r'(?<=TAG=")[123](?=")', lambda n: "231"[int(n[0]) - 1], path.read_text()
        )
        write(tmp_path / "class/thorough/Tests" / path.parent.name, {path.name: other_cards})
    one = (COURSE / "cases/admin/draws-twice.xml").read_text()
    write(tmp_path / "class", {"one/tests/a.xml": one, "one/tests/b.xml": "<", "none/bot.py": ""})
    write(tmp_path / "class", {"only cases/tests/a.xml": one, "plain/a.xml": one, "plain/x.py": ""})
    write(tmp_path / "class", {"one/bot.py": "", "one/elsewhere.xml": "<"})
    write_rubric(tmp_path, check("test-suite"))
    book = grade(tmp_path)
    faults = len(book.rubric.checks[0].faults)
    with_one = dict.fromkeys(("one", "only cases", "plain"), round(10 / faults, 2))
    assert totals(book) == {"thorough": 10, "none": 0} | with_one
    assert f"For full marks, expose {faults} faulty admins" in book.grades[1].marks[0].summary
    untested, wrong = book.grades[1].marks[0].losses
    assert "false-end" in untested.reason and "second-draw" not in untested.reason
    assert [exhibit.title for exhibit in wrong.exhibits] == ["tests/b.xml"]


def test_cases_earn_equal_shares(tmp_path):
    shutil.copytree(ADDER, tmp_path / "class/sound")
    write(tmp_path / "class/flawed", {"bot.py": bot(), "tester.sh": "echo '<TIMING msg=\"\"/>'"})
    checks = [
        check(kind, cases=str(COURSE / "cases" / folder), points=3)
        for kind, folder in (("player-cases", "player"), ("tester-cases", "admin"))
    ]
    write_rubric(tmp_path, *checks)
    scores = {g.name: [mark.score for mark in g.marks] for g in grade(tmp_path).grades}
    assert scores == {"sound": [3, 3], "flawed": [2, 0]}


def test_a_probe_finding_costs_its_share_and_can_be_repeated(tmp_path):
    write(tmp_path, {"class/a/bot.py": bot("refuses")})
    shutil.copytree(ADDER, tmp_path / "class/b")
    write_rubric(tmp_path, check("probe", situations=3, per_finding="30%"), seed=1)
    book = grade(tmp_path)
    assert totals(book) == {"a": 7, "b": 10}
    command = book.grades[0].marks[0].losses[0].exhibits[0].commands[0]
    done = referee(*command.line.split()[1:], cwd=tmp_path / "out/feedback/a", status=1)
    assert "hand-refused" in done.stdout


def test_standing_comes_from_a_finished_contest(tmp_path):
    write(tmp_path, {"class/entered/bot.py": bot(), "class/absent/bot.py": bot(mark="other")})
    players = {"team": "class/entered", "weak": "builtin:cheater", "strong": "builtin:greedy"}
    contest = {"game": "squadron", "options": {"battles": 1, "battle-turns": 60}, "seed": 1}
    write(tmp_path, {"contest.yml": json.dumps(contest | {"players": players})})
    done = referee("run", "contest.yml", "--out", "ran", "--json", "-j", 1, cwd=tmp_path)
    rating = {row["name"]: row["rating"] for row in json.loads(done.stdout)["standings"]}
    write_rubric(tmp_path, check("standing", contest="ran", low="weak", high="strong"))
    expected = round(10 * credit(rating["team"], rating["weak"], rating["strong"], 0), 2)
    assert 0 < expected < 10
    assert totals(grade(tmp_path)) == {"entered": expected, "absent": None}


def test_credit_rises_smoothly_from_its_floor():
    curve = [credit(rating, 1400, 1600, 0.5) for rating in (1000, 1400, 1450, 1500, 1600, 2000)]
    assert curve == [0.5, 0.5, 0.578125, 0.75, 1, 1]


def test_a_case_of_another_game_is_left_out(tmp_path):
    ours, chess = COURSE / "cases/player/last-card.xml", ROOT / "test-cases/chess/castling.xml"
    (subject,) = loaded(tmp_path, check("player-cases", cases=[str(ours), str(chess)]))
    assert [source.name for source, _ in subject.cases] == ["last-card.xml"]
    assert "it is for chess, and the check is for squadron" in subject.warnings[0]


def test_a_built_in_opponent_that_is_too_slow_gives_no_free_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "referee.admin.grading.checks.matches.trial.SOUND_SPECS", ["builtin:sleeper"]
    )
    (subject,) = loaded(tmp_path, check("win-rate", against="builtin:sleeper"), time="300ms")
    job = next(subject.judge(sound_work(), 1))[1]  # The opponent moves first.
    with pytest.raises(RefereeError, match="builtin:sleeper could not keep to 'time: 300ms'"):
        perform(job)
