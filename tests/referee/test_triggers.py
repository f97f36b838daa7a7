"""Triggers through the installed command."""

import pytest

from tests.engine.triggers.harness import HOMESTEAD, SCENARIOS
from tests.support import referee, referee_json

RANDOM = ("builtin:random", "builtin:random")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "mission.scm"


def test_a_file_is_explained():
    printed = referee("triggers", SCENARIOS / "gold-rush.scm", "--game", HOMESTEAD).stdout
    assert f"2 triggers, no errors for {HOMESTEAD}." in printed
    assert "line 9 The first time that this seat has at least 1 farm:" in " ".join(printed.split())


def test_a_file_saved_on_windows_as_json(file):
    text = "; é\r\n(add-message \"Allez, héros\")\r\n(add-trigger '((if-timer '> 1)) action-draw)"
    file.write_bytes(text.encode("utf-16"))
    assert referee_json("triggers", file) == {
        "title": "",
        "description": "",
        "file": str(file),
        "game": None,
        "start": [{"line": 2, "text": 'At the start: show the message "Allez, héros".'}],
        "triggers": [
            {
                "line": 3,
                "text": "The first time that this seat's timer is more than 1: the match is drawn.",
            }
        ],
    }


def test_a_bad_file_is_refused_before_the_match(file):
    file.write_text("\n(lambda () (if-unit 'this '> 0 'unit-calvary))")
    error = f"{file}:2:32: error: unknown unit 'unit-calvary; did you mean 'unit-cavalry'?\n"
    assert referee("triggers", file, "--game", "hexwar", status=2).stderr == error
    assert referee("play", "hexwar", *RANDOM, "--triggers", file, status=2).stderr == error


def test_a_huge_file_is_refused(file):
    file.write_text("(" * 5_000_000)
    assert "limit of 256 KiB" in referee("triggers", file, status=2).stderr


def test_the_log_holds_the_scenario_and_is_verified_without_the_file(file, tmp_path):
    file.write_text(
        "; ]]> \f \x01\n"
        "(add-trigger '((and (= (this-player) 1) (if-elapsed '== 5)))\n"
        '  \'((add-message "<b>&\\n\t]]>") (play-file "horn.wav") (action-victory)))'
    )
    log = tmp_path / "log.xml"
    result = referee_json("play", "hexwar", *RANDOM, "--triggers", file, "--log", log)
    assert (result["turns"], [player["rank"] for player in result["players"]]) == (5, [2, 1])
    assert result["reason"] == "victory for seat 1 by the trigger at mission.scm:2"
    assert result["events"] == [
        {"cycle": 5, "seat": 1, "kind": "message", "text": "<b>&\n\t]]>"},
        {"cycle": 5, "seat": 1, "kind": "sound", "text": "horn.wav"},
    ]
    file.unlink()
    assert referee_json("verify", log)["verified"] == 1


def test_an_error_in_play_gives_no_result_and_blames_no_bot(file):
    file.write_text("(define (loop) (loop))\n(add-trigger '((if-elapsed '== 3)) loop)")
    done = referee("play", "squadron", *RANDOM, "--triggers", file, "--json", status=3)
    assert done.stdout == ""
    for words in ("no bot's fault", "mission.scm:2:1", "limit of 100,000", "cycle 3, seat 0"):
        assert words in done.stderr


def test_the_games_own_ending_comes_before_a_verdict(file):
    file.write_text(
        "(add-trigger '((if-score 'this '== 3)) '((add-message \"3\") (action-defeat)))"
    )
    result = referee_json(
        *("play", HOMESTEAD, "builtin:greedy", "builtin:greedy"),
        *("--position", "3,10,10,2 3,0,0,0 0", "--triggers", file),
    )
    assert (result["reason"], result["players"][0]["outcome"]) == ("three farms", "victory")
    assert [event["text"] for event in result["events"]] == ["3"]


def test_a_defeated_seat_leaves_without_blame_and_the_others_play_on(file):
    file.write_text("(add-trigger '((if-elapsed '> (* 9 (this-player)))) action-defeat)")
    result = referee_json("play", "squadron", *RANDOM, RANDOM[0], "--triggers", file, "--seed", 1)
    assert result["turns"] == 10
    assert [(p["rank"], p["foul"]) for p in result["players"]] == [(3, None), (2, None), (1, None)]


def test_the_classics_change_nothing_in_a_war_of_several_battles():
    match = ("play", "squadron", *RANDOM, "--seed", 3, "-o", "battles=3", "-o", "battle-turns=20")
    assert referee_json(*match, "--triggers", SCENARIOS / "classics.scm") == referee_json(*match)


def test_a_mission_in_squadron_scramble():
    result = referee_json(
        *("play", "squadron", "builtin:greedy", "builtin:random", "--seed", 1),
        *("-o", "target=9999", "--triggers", SCENARIOS / "three-squadrons.scm"),
    )
    assert result["reason"] == "victory for seat 0 by the trigger at three-squadrons.scm:9"
    assert result["events"][-1]["text"] == "Three squadrons down"
