# Chess on 7×7 around a circle of power, which nobody owns or moves. See circle-of-power.scm.
summary: A small army with archers, around a circle of power.
extends: chess
board: {files: 7, ranks: 7}
start: rnakanr/ppppppp/7/3*3/7/PPPPPPP/RNAKANR w - - 0 1
pieces:
  P: {betza: fmWfcF, mutate: {when: {reach: last}, to: [R, N, A]}}
  A: {name: archer, value: 3, betza: mKcDcA}  # Walks one square, and strikes two away.
  "*": {name: circle-of-power, glyph: ◎}
castling: false
