"""Intervals, `precision`, repeats and scores, on made-up results."""

from random import Random
from statistics import fmean

import pytest

from bench.mark_precision import SETTINGS, simulate
from referee.admin.grading.marks import Mark, earned_interval
from tests.admin.grading.simulated import check, loaded, mark_for

FOUL = {"kind": "TIMING", "rule": "timeout", "turn": 3, "message": "Late."}


def winning(rate, seed=0):
    chance = Random(seed)
    return lambda n: "victory" if chance.random() < rate else "defeat"


def luck(mark):
    return max(mark.score - mark.interval[0], mark.interval[1] - mark.score)


def test_marks_lie_within_their_precision_of_the_true_mark():
    settings = [setting._replace(precision=setting.scale.points / 8) for setting in SETTINGS]
    for setting in settings:
        assert fmean(within for _, within, _ in simulate(setting, 50)) >= 0.92, setting.name


def test_precision_plays_until_the_interval_is_that_narrow(tmp_path):
    plain, precise = loaded(
        tmp_path,
        check("win-rate", at_least="70%"),
        check("win-rate", at_least="70%", precision=0.5, name="precise"),
    )
    assert luck(mark_for(plain, winning(0.4))[0]) > 1.5
    mark, played = mark_for(precise, winning(0.4))
    assert 0.45 < luck(mark) <= 0.51 and 650 < played < 850 and played % 2 == 0
    assert mark.interval[0] < 10 * 0.4 / 0.7 < mark.interval[1]
    assert mark_for(precise, winning(1))[1] == 40
    assert not precise.warnings


@pytest.mark.parametrize("kind", ["win-rate", "clean-play"])
def test_precision_stops_at_its_limit_and_says_so(tmp_path, kind):
    (subject,) = loaded(tmp_path, check(kind, precision=0.1, max_matches=100))
    resigned = {"outcome": "defeat", "resigned": True}
    mark, played = mark_for(subject, lambda n: resigned if n % 3 else "victory")
    assert played == 100 and "stopped at the limit of 100 matches" in mark.summary
    assert "raise 'max-matches'" in subject.warnings[0]


def test_forced_repeats_count_in_the_mean_but_narrow_nothing(tmp_path):
    def two_games(n):
        return {"outcome": ("victory", "defeat")[n % 2], "moves": f"game {n % 2}"}

    once, often, precise = loaded(
        tmp_path,
        check("win-rate", at_least="60%", matches=2, max_matches=2, name="once"),
        check("win-rate", at_least="60%", matches=12, name="often"),
        check("win-rate", at_least="60%", matches=12, precision=1),
    )
    mark, played = mark_for(often, two_games)
    assert (played, mark.score) == (12, pytest.approx(10 * 5 / 6))
    assert mark.interval == mark_for(once, two_games)[0].interval
    assert "10 of the matches repeated another" in mark.summary
    assert "the same matches over and over" in often.warnings[0]
    assert mark_for(precise, two_games)[1] == 48  # And not the limit, which would show no more.


def test_matches_that_are_alike_by_chance_all_count(tmp_path):
    (subject,) = loaded(tmp_path, check("win-rate", at_least=1))
    outcomes = list(map(winning(0.5), range(40)))
    alike, _ = mark_for(subject, lambda n: {"outcome": outcomes[n], "moves": outcomes[n]})
    unlike, _ = mark_for(subject, lambda n: {"outcome": outcomes[n], "moves": str(n)})
    assert alike == unlike and not subject.warnings


def test_one_opponent_that_repeats_itself_keeps_its_weight(tmp_path):
    against = ["builtin:greedy", "builtin:random"]
    (subject,) = loaded(tmp_path, check("win-rate", against=against, at_least=1))
    lost, won = {"outcome": "defeat", "moves": "same"}, {"outcome": "victory"}
    mark, _ = mark_for(subject, lambda n: won | {"moves": str(n)} if n // 2 % 2 else lost)
    assert mark.score == 5 and mark.interval[0] < 5 < mark.interval[1]
    assert "18 of the matches repeated" in mark.summary


def test_clean_play_says_what_went_wrong_and_how_often(tmp_path):
    (subject,) = loaded(tmp_path, check("clean-play", matches=4))
    results = [{"foul": FOUL}, {"resigned": True}, {"foul": FOUL}, {}]
    mark, _ = mark_for(subject, results.__getitem__)
    assert (mark.score, mark.summary) == (2.5, "It fouled in 2 and resigned 1 of 4 matches.")
    assert [loss.points for loss in mark.losses] == [5, 2.5]
    assert "does not answer within the time limit" in mark.losses[0].reason
    assert mark_for(subject, lambda n: {"foul": FOUL})[0].summary == "It fouled in 4 of 4 matches."


@pytest.mark.parametrize(
    ("results", "score"),
    [
        ([{"scores": [-20, 0]}, {"scores": [-40, 0]}], 7.5),
        ([{"scores": [0, 0], "foul": FOUL}] * 2, 0),  # It left before it could lose points.
        ([{"scores": [0, 0], "resigned": True}, {"scores": [-10, 0]}], 5),
        ([{"scores": [0, 0], "foul": FOUL}, {"scores": [-200, 0]}], 0),
        ([{"scores": [-90, 0], "opponent_foul": "crashed"}, {"scores": [-30, 0]}], 7.5),
    ],
)
def test_leaving_never_pays_and_an_opponent_that_leaves_does_no_harm(tmp_path, results, score):
    (subject,) = loaded(tmp_path, check("score", at_least=-10, zero_at=-90, matches=2))
    mark, _ = mark_for(subject, results.__getitem__)
    assert mark.score == pytest.approx(score)
    assert sum(loss.points for loss in mark.losses) == pytest.approx(10 - score)


def test_a_total_has_the_luck_of_the_checks_that_were_not_overridden():
    marks = [Mark(5, "", interval=(2, 6)), Mark(5, "", interval=(1, 5)), Mark(3, "")]
    assert earned_interval(marks) == (8, 14)
    assert earned_interval([marks[0]._replace(override="Upheld"), marks[2]]) is None
