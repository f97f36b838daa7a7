summary: Take every piece of any one kind to win. There is no check.
extends: chess
uci-variant: extinction
pgn-variant: Extinction
pieces:
  P: {mutate: {to: [Q, R, B, N, K]}}
  K: {royal: false}
win: [{extinction: [P, N, B, R, Q, K]}]
