"""The example that wraps a Gymnasium environment."""

import json

import gymnasium
import numpy as np
import pytest

from referee import Foul
from referee.engine.registry import find_game
from tests.support import ROOT, referee, referee_json

GAME = str(ROOT / "examples" / "pendulum" / "pendulum.py")
BOT = ROOT / "examples" / "pendulum" / "swing.py"


def test_a_seed_gives_gymnasiums_own_episode():
    seed, environment = 2**127 + 5, gymnasium.make("Pendulum-v1")
    state, (seen, _), total = find_game(GAME).start(1, seed), environment.reset(seed=seed), 0
    for step in range(200):
        assert state.outcome() is None and state.observation(0).tolist() == seen.tolist()
        action = [step % 5 - 2]
        state.play(json.dumps(action))
        seen, reward, *_ = environment.step(np.array(action, np.float32))
        total += reward
    assert state.outcome() and state.score(0) == pytest.approx(total, abs=0.001)


@pytest.mark.parametrize(
    ("move", "rule", "reason"),
    [
        *((move, "illegal-move", "not-finite") for move in ("[NaN]", "[-Infinity]", "[1e999]")),
        *((move, "illegal-move", "out-of-range") for move in ("[2.001]", "[-3]", "[1e300]")),
        *((move, "bad-move-text", "") for move in ("1", "[]", "[1, 1]", "[true]", '["1"]', "")),
        pytest.param("[" * 5000, "bad-move-text", "", id="nested"),
    ],
)
def test_a_bad_action_is_the_bots_foul(move, rule, reason):
    state = find_game(GAME).start(1, -1)
    before = state.view(0)
    with pytest.raises(Foul) as caught:
        state.play(move)
    assert (caught.value.rule, caught.value.reason, state.view(0)) == (rule, reason, before)


def test_the_bot_beats_the_games_own_random_move(tmp_path):
    scores = []
    for bot in (BOT, "builtin:random"):
        played = referee_json("play", GAME, bot, "--seed", 1, "--log", tmp_path / "log.xml")
        assert (played["turns"], played["players"][0]["foul"]) == (200, None)
        scores.append(played["players"][0]["score"])
    referee("verify", tmp_path / "log.xml", "--game", GAME)
    assert scores[0] > -400 and scores[1] < -700
