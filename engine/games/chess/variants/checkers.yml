summary: English draughts.
start: 1m1m1m1m/m1m1m1m1/1m1m1m1m/8/8/M1M1M1M1/1M1M1M1M/M1M1M1M1 w - - 0 1
pieces:
  M:
    name: man
    glyph: ⛂
    value: 1
    pawn: true
    moves: [fmF, {betza: fF, capture: overtake, repeat: true}]
    mutate: {when: {reach: last}, to: [K]}
  K:
    name: king
    glyph: ⛃
    value: 2
    moves: [mF, {betza: F, capture: overtake, repeat: true}]
turn: {must-capture: true}
stalemate: loss
