summary: Chess from one of 960 shuffled back ranks.
extends: chess
uci-variant: chess
pgn-variant: Chess960
options:
  start:
    help: The number of the back rank; 518 is the usual one. Left out, each deal draws its own.
    min: 0
    max: 959
shuffle: {number: $start}
castling: {free: true}
dead-material: {knight: N, bishop: B}
