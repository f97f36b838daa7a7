summary: Chess on a round board, cut from 10×10.
extends: chess
uci-variant: troitzky
pgn-variant: Troitzky
board: {files: 10, ranks: 10}
start: "****qk****/**rnbbnr**/*pppppppp*/*8*/10/10/*8*/*PPPPPPPP*/**RNBBNR**/****QK**** w - - 0 1"
pieces:
  P: {initial: rank 3}
castling: false
