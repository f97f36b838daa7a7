import pytest

from referee.admin.grading.own_cases.reading import read_own_cases
from referee.engine.registry import find_game
from tests.admin.grading.classroom import COURSE, write

GOOD = (COURSE / "cases/admin/draws-twice.xml").read_text()


def read(folder, text, game="squadron", **options):
    files = {"a.xml": write(folder, {"a.xml": text}) / "a.xml"}
    (own,) = read_own_cases(files, find_game(game, options))
    return own


def with_setting(setting):
    return GOOD.replace("<TIMING>", f"<TIMING>{setting}")


def test_a_case_gets_the_rubrics_options(tmp_path):
    text = '<?xml version="1.0"?><!-- <a> -->' + GOOD.replace("<TIMING>", "<TIMING msg='a > b'>")
    assert read(tmp_path, text, battles=3).case.game.settings["battles"] == 3
    assert read(tmp_path, with_setting('<OPTION name="Battles" value="03"/>'), battles=3).case


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (GOOD.replace("<TIMING>", '<TIMING game="chess">'), 'write game="squadron"'),
        (GOOD.replace("<TIMING>", '<TIMING game="evil.py">'), 'write game="squadron"'),
        (with_setting("<RULES>aircraft: []</RULES>"), "rules of its own"),
        (with_setting('<OPTION name="exchange" value="true"/>'), "is 'false' in this course"),
        (with_setting('<OPTION name="deck" value="deck.yml"/>'), "cannot set"),
        (with_setting(" " * 17_000), "larger than the limit"),
        ('<!DOCTYPE a [<!ENTITY b "c">]>' + GOOD, "DOCTYPE"),
        (GOOD.replace("TIMING", "CONTRACT"), "a correct admin disagrees"),
        (GOOD.replace("Nakajima", "Nakagima"), "Line 4: the deck has no aircraft"),
        ((COURSE / "cases/player/last-card.xml").read_text(), "tests a player"),
        (b"\0\1\2", "not a text file"),
        ("<TIMING/>", "expected"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_an_unfit_case_counts_for_nothing(tmp_path, text, problem):
    own = read(tmp_path, text, battles=3)
    assert own.case is None
    assert problem in own.problem


def test_a_long_game_is_not_a_case(tmp_path):
    moves = "".join(f'<MOVE text="{move}"/>' for move in ["g1f3", "g8f6", "f3g1", "f6g8"] * 6)
    own = read(tmp_path, f'<CHEATING game="chess">{moves}</CHEATING>', "chess")
    assert "limit of 20 moves" in own.problem
