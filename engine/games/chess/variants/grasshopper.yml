summary: Chess with a rank of grasshoppers, which land just behind the first piece in line.
extends: chess
uci-variant: grasshopper
pgn-variant: Grasshopper
start: rnbqkbnr/gggggggg/pppppppp/8/8/PPPPPPPP/GGGGGGGG/RNBQKBNR w KQkq - 0 1
pieces:
  P: {betza: fmWfcF, mutate: {to: [Q, R, B, N, G]}}
  G: {name: grasshopper, value: 2, betza: gQ}
