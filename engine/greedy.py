"""The move of `builtin:greedy`, in any kind of board game."""

from random import Random

from referee.engine.board import BoardGame, BoardState, worth
from referee.engine.clashes import replaces
from referee.engine.kinds import ScoredGame, SeatView, SimultaneousState, UnlistedGame
from referee.engine.steps import after_step, legal_moves, random_step

_SAMPLES = 16  # Random moves to choose among, where none are listed.


def greedy_choice(game: BoardGame, state: BoardState, view: SeatView, chance: Random) -> str | None:
    """The game's own choice if it has one, or else the move that looks best one step ahead."""
    seat, side = view.seat, game.sides(view.seats)[view.seat]
    if isinstance(state, SimultaneousState):
        if type(state).greedy_move_for is not SimultaneousState.greedy_move_for:
            return state.greedy_move_for(seat, side, chance)
    elif replaces(state, "greedy_move"):
        return state.greedy_move(side, chance)
    moves = list(legal_moves(state, seat))
    chance.shuffle(moves)
    if not moves and isinstance(game, UnlistedGame):
        moves = [game.random_move(view, chance) for _ in range(_SAMPLES)]
    others = None
    if isinstance(state, SimultaneousState):
        others = random_step(game, state, view.seats, chance)
    is_scored = isinstance(game, ScoredGame) and game.rank_by == "score"
    by_score = is_scored and not replaces(state, "evaluate")

    def value(move: str) -> float:
        after = after_step(state, {**(others or {}), seat: move})
        return (after.score(seat) or 0.0) if by_score else worth(after, side)

    return max(moves, key=value, default=None)
