summary: Chess with cannons for rooks. Its options change the turn and the goal.
extends: chess
clock: blitz
options:
  moves: {default: 1, min: 1, max: 3, help: Moves in a turn.}
  hill:
    help: Whether a king in the centre wins too.
    default: false
    cases:
      true: {win: [checkmate, {reach: d4-e5, piece: K}]}
turn: {moves: $moves, opening: 1}
pieces:
  R: {name: cannon, glyph: C, value: 4, betza: mRcpR}
