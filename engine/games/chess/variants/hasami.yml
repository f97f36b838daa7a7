summary: Hasami shogi, in which men capture by enclosing a line of enemies.
board: {files: 9, ranks: 9}
start: mmmmmmmmm/9/9/9/9/9/9/9/MMMMMMMMM w - - 0 1
pieces:
  M: {name: man, glyph: ●, value: 1, betza: mR, custodial: {sides: 2}}
win: [{extinction: [M], leaving: 1}]
stalemate: loss
