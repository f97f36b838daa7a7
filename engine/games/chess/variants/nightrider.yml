summary: Chess in which the knight's leap repeats in a line.
extends: chess
uci-variant: nightrider
pgn-variant: Nightrider
pieces:
  N: {name: nightrider, value: 5, betza: NN}
