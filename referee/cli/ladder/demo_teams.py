"""The demo's made-up teams, and the Othello bots that they upload."""

_AT_RANDOM = """\
import random


def choose_move(state):
    return random.choice(state.moves())
"""
_BEST_BY = """\
import random

CORNERS = {"a1", "a8", "h1", "h8"}
RISKY = {"b2", "b7", "g2", "g7"}


def choose_move(state):
    me = state.to_move()
    moves = random.sample(state.moves(), len(state.moves()))
    move = max(moves, key=lambda move: WORTH)
    print("I considered", len(moves), "moves, and play", move)
    return move
"""


def _best_by(worth: str) -> str:
    return _BEST_BY.replace("WORTH", worth)


_MOST_DISCS = _best_by("state.after(move).score(me)")
_FEWEST_DISCS = _best_by("-state.after(move).score(me)")
_CORNERS = _best_by("(move in CORNERS) - (move in RISKY)")
_MOBILITY = _best_by("9 * ((move in CORNERS) - (move in RISKY)) - len(state.after(move).moves())")
_CAREFUL = _best_by("state.after(move).evaluate(me)")
_RECKLESS = _best_by("(move in RISKY) - (move in CORNERS)")

_WITHOUT_A_COLON = _CORNERS.replace("def choose_move(state):", "def choose_move(state)")
_ALWAYS_A_CORNER = 'def choose_move(state):\n    return "a1"\n'
_OFF_THE_END = "def choose_move(state):\n    moves = state.moves()\n    return moves[len(moves)]\n"

# Each team's uploads, in order.
TEAMS = {
    "Corner Cutters": (_WITHOUT_A_COLON, _MOST_DISCS, _CORNERS, _CAREFUL),
    "Flip Floppers": (_AT_RANDOM, _MOST_DISCS),
    "Disc Jockeys": (_MOST_DISCS, _ALWAYS_A_CORNER, _MOBILITY),
    "Edge Cases": (_CORNERS,),
    "Null Movers": (_FEWEST_DISCS, _CORNERS),
    "Off By One": (_AT_RANDOM, _OFF_THE_END),
    "Greedy Goblins": (_RECKLESS,),
    "Last Minute": (),
}
