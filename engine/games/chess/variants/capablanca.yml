summary: Chess on 10×8, with an archbishop and a chancellor.
extends: chess
uci-variant: capablanca
pgn-variant: Capablanca
board: {files: 10}
start: rnabqkbcnr/pppppppppp/10/10/10/10/PPPPPPPPPP/RNABQKBCNR w KQkq - 0 1
pieces:
  P: {mutate: {to: [Q, C, A, R, B, N]}}
  A: {name: archbishop, value: 7, betza: BN}
  C: {name: chancellor, value: 8, betza: RN}
castling: {files: [c, i]}
