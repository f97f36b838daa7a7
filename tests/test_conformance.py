"""What every game must do. Installing a game is enough to have it tested here."""

from random import Random

import pytest

from referee.admin.match.events import Moved
from referee.admin.match.log_xml import read_log, write_log
from referee.admin.match.replay import verify_log
from referee.engine.board import BoardState
from referee.engine.foul import Foul
from referee.engine.registry import find_game, list_games, make_game
from tests.players import CONNECT_FOUR, local_match

PLIES = 18


@pytest.mark.parametrize("name", [*list_games(), CONNECT_FOUR])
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
    assert log.result.turns > 5
    assert {player.foul.rule for player in log.result.players if player.foul} <= {"unknown-message"}
    assert verify_log(read_log(write_log(log), "log", CONNECT_FOUR)) is None


def check_board(state, cells):
    before, moves = state.position(), state.moves()
    assert len(moves) == len(set(moves)) == state.perft(1) > 0
    move = Random(before).choice(moves)
    note = state.explain(move)
    assert note.description and {*note.marks, *note.clicks} <= cells
    assert state.after(move).position() != before
    with pytest.raises(Foul, match="bad-move-text"):
        state.play("not a move")
    assert state.position() == before
