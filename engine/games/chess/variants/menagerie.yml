summary: Chess with chained moves, a fussy rook and a queen that wears out.
extends: chess
pieces:
  P: {moves: [fmWfceFifmnD, {betza: msW, not-from: ranks 1-4}]}
  N: {moves: [{chain: [W, F], outward: true}]}
  B: {value: 5, moves: [{chain: [F, R2], exhaustive: false}]}
  R: {cannot-take: [R, P]}
  Q: {parlett: "n*", mutate: {when: capture, to: [R]}}
  K: {parlett: "1*"}
