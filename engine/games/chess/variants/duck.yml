summary: After each move, put the duck on another empty square. Take the king to win.
extends: chess
uci-variant: duck
pgn-variant: Duck
pieces:
  "*": {name: duck, glyph: 🦆}
turn: {then-move: "*"}
win: [take-a-royal]
stalemate: win
