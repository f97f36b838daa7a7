"""Referee calls `choose_move` whenever it is your turn. You may print what you like."""


def choose_move(state, turn):
    """Returns one of `turn.moves` before `turn.time_left()` reaches 0.

    `state` is your own copy of the game. `state.after(move)` is the position that a move leads
    to, and `state.evaluate(turn.seat)` says how good a position is for you.
    """
    if not turn.moves:
        raise NotImplementedError("this game lists no moves: make choose_move write its own")
    return turn.random.choice(turn.moves)
