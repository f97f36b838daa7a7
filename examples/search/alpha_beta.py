"""Alpha-beta for any game of perfect information. It searches deeper until its time is spent."""

import referee

GAME, WON = referee.load_game(), 1e9


def choose_move(state, turn):
    sides = GAME.sides(turn.seats)
    me = sides[turn.seat]
    share = 2 if turn.increment is None else 30  # A game clock must last for many moves.
    stop = turn.time_left() - min(turn.time_left() / share, 0.5)

    def value(state, depth, alpha, beta):
        if turn.time_left() < stop:
            raise TimeoutError
        if outcome := state.outcome():
            if not outcome.places:
                return state.score(turn.seat) or 0
            return WON + depth if me in outcome.places[0] else -WON - depth  # Sooner is better.
        if depth == 0:
            return state.evaluate(me)
        mine = sides[state.to_move()] == me  # A side may move twice in a row.
        for move in state.moves():
            found = value(state.after(move), depth - 1, alpha, beta)
            alpha, beta = (max(alpha, found), beta) if mine else (alpha, min(beta, found))
            if alpha >= beta:
                break
        return alpha if mine else beta

    moves = list(state.moves())
    turn.random.shuffle(moves)
    try:
        for depth in range(30):
            best = -2 * WON
            for move in list(moves):
                if (found := value(state.after(move), depth, best, 2 * WON)) > best:
                    best = found
                    moves.insert(0, moves.pop(moves.index(move)))  # The best so far goes first.
            if abs(best) >= WON or len(moves) == 1:
                break
    except TimeoutError:
        pass
    return moves[0]
