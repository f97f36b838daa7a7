"""What every game must do. Installing a game is enough to have it tested here."""

from random import Random

import pytest

from referee.admin.match.events import Moved
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.board import BoardState
from referee.engine.foul import Foul
from referee.engine.registry import find_game, list_games, make_game
from referee.engine.steps import after_step, legal_steps, perft, try_move
from tests.players import CONNECT_FOUR, local_match

PLIES = 18
GAMES = [name for name in list_games() if name != "openspiel"]  # That is a family.


@pytest.mark.parametrize("name", [*GAMES, CONNECT_FOUR])
def test_a_game_plays_replays_and_shows_itself(name):
    seats = find_game(name).seats[-1]
    quit_after = {"lapses": {2 + PLIES // seats: b"<PASS/>"}}
    match, _ = local_match(name, [quit_after] * seats, seed=5)
    game = make_game(match.game.spec)
    for event in match.events():
        state = match.state
        if not isinstance(event, Moved):
            continue
        assert game.start(seats, 5, state.position()).position() == state.position()
        picture = state.picture()
        assert picture.pieces or picture.cards
        assert {piece.cell for piece in picture.pieces} <= {cell.name for cell in picture.cells}
        if isinstance(state, BoardState) and not state.outcome():
            check_board(state, {cell.name for cell in picture.cells})
    log = match.log()
    assert log.result.turns > 5 or name == "tron"  # Where random moves soon crash.
    assert {player.foul.rule for player in log.result.players if player.foul} <= {"unknown-message"}
    assert verify_log(read_log(write_log(log), "log", CONNECT_FOUR)) is None


def check_board(state, cells):
    before, moves, steps = state.position(), state.moves(), legal_steps(state)
    assert len(moves) == len(set(moves)) and len(steps) == perft(state, 1) > 0
    step = Random(before).choice(steps)
    note = state.explain(step[state.to_move()])
    assert note.description and {*note.marks, *note.clicks} <= cells
    assert after_step(state, step).position() != before
    with pytest.raises(Foul, match="bad-move-text"):
        try_move(state, state.to_move(), "not a move")
    assert state.position() == before
