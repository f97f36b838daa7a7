summary: Standard chess, by the FIDE moves.
uci-variant: chess
board: {files: 8, ranks: 8}
start: rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
pieces:
  P:
    name: pawn
    glyph: ♟
    value: 1
    pawn: true
    betza: fmWfceFifmnD
    initial: rank 2
    mutate: {when: {reach: last}, to: [Q, R, B, N]}
  N: {name: knight, glyph: ♞, value: 3, betza: N}
  B: {name: bishop, glyph: ♝, value: 3, betza: B}
  R: {name: rook, glyph: ♜, value: 5, betza: R}
  Q: {name: queen, glyph: ♛, value: 9, betza: Q}
  K: {name: king, glyph: ♚, value: 0, betza: K, royal: true}
castling: {king: K, rook: R}
win: [checkmate]
dead-material: {knight: N, bishop: B}
