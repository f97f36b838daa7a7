"""Monte Carlo tree search for any game of perfect information."""

from math import log, sqrt

import referee

GAME, PLAYOUT = referee.load_game(), 20  # After this many random moves, `evaluate` decides.


class Node:
    def __init__(self, state, move=None, mover=None):
        self.state, self.move, self.mover = state, move, mover
        self.untried = [] if state.outcome() else list(state.moves())
        self.children, self.visits, self.wins = [], 0, 0.0

    def promise(self, child):
        return child.wins / child.visits + sqrt(2 * log(self.visits) / child.visits)


def choose_move(state, turn):
    sides, root = GAME.sides(turn.seats), Node(state)
    share = 2 if turn.increment is None else 30  # A game clock must last for many moves.
    stop = turn.time_left() - min(turn.time_left() / share, 0.5)
    while not root.children or turn.time_left() > stop:
        path = [node := root]
        while node.children and not node.untried:
            path.append(node := max(node.children, key=node.promise))
        if node.untried:
            move = node.untried.pop(turn.random.randrange(len(node.untried)))
            node.children.append(Node(node.state.after(move), move, sides[node.state.to_move()]))
            path.append(node := node.children[-1])
        end = node.state.copy()
        for _ in range(PLAYOUT):
            if not end.outcome() and turn.time_left() > stop:
                end.play(turn.random.choice(end.moves()))
        results = {side: result(end, state, side) for side in set(sides)}
        for node in path:
            node.visits, node.wins = node.visits + 1, node.wins + results.get(node.mover, 0)
    return max(root.children, key=lambda child: (child.visits, child.wins)).move


def result(end, start, side):
    if outcome := end.outcome():
        return float(side in outcome.places[0]) if outcome.places else 0.5
    gain = end.evaluate(side) - start.evaluate(side)
    return 0.5 + 0.4 * gain / (1 + abs(gain))
