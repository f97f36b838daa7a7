summary: Two moves a turn, after White's first. A check ends the turn.
extends: chess
turn: {moves: 2, opening: 1}
