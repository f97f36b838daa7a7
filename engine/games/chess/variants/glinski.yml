summary: Gliński's chess on 91 hexagons.
extends: chess
board: {shape: hex, size: 6}
start: b/qbk/n1b1n/r5r/ppppppppp/11/5P5/4P1P4/3P1B1P3/2P2B2P2/1PRNQBKNRP1 w - - 0 1
pieces:
  P: {betza: fmWfsceWifmnD, initial: start}
castling: false
