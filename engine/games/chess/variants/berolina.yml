summary: Chess in which pawns move diagonally and capture straight ahead.
extends: chess
uci-variant: berolina
pgn-variant: Berolina
pieces:
  P: {betza: fmFfceWifmnA}
