"""What every game must do. Installing a game is enough to have it tested here."""

from random import Random

import pytest

from referee.admin.match.events import Moved
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.board import BoardState
from referee.engine.foul import Foul
from referee.engine.registry import find_game, list_games
from referee.engine.steps import legal_steps, perft, try_move
from tests.checking_games import check_in_process
from tests.players import CONNECT_FOUR, local_match
from tests.support import ROOT

PLIES = 18
GAMES = [name for name in list_games() if name != "openspiel"] + [CONNECT_FOUR]
WRAPPED = [
    *(f"openspiel/{name}" for name in ("tic_tac_toe", "euchre", "markov_soccer", "blackjack")),
    "openspiel/morpion_solitaire",  # OpenSpiel's own copies of its states are broken.
    str(ROOT / "examples" / "pendulum" / "pendulum.py"),
]


@pytest.mark.parametrize("name", GAMES + WRAPPED)
def test_check_game_finds_nothing(name):
    assert list(map(str, check_in_process(find_game(name).spec, matches=1, plies=12))) == []


@pytest.mark.parametrize("name", GAMES)
def test_a_game_plays_replays_and_shows_itself(name):
    seats = find_game(name).seats[-1]
    quit_after = {"lapses": {2 + PLIES // seats: b"<PASS/>"}}
    match, _ = local_match(name, [quit_after] * seats, seed=5)
    for event in match.events():
        state = match.state
        if not isinstance(event, Moved):
            continue
        picture = state.picture()
        assert picture.pieces or picture.cards
        if not isinstance(state, BoardState):
            assert match.game.start(seats, 5, state.position()).position() == state.position()
        elif not state.outcome():
            check_board(state)
    log = match.log()
    assert log.result.turns > 5 or name == "tron"  # Where random moves soon crash.
    assert {player.foul.rule for player in log.result.players if player.foul} <= {"unknown-message"}
    assert verify_log(read_log(write_log(log), "log", CONNECT_FOUR)) is None


def check_board(state):
    """What we ask of our own games, beyond `check-game`."""
    assert len(legal_steps(state)) == perft(state, 1) > 0
    assert state.explain(Random(state.position()).choice(state.moves())).description
    with pytest.raises(Foul, match="bad-move-text"):
        try_move(state, state.to_move(), "not a move")
