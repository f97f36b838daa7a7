summary: Chess on 5×5, without the double step or castling.
extends: chess
uci-variant: gardner
pgn-variant: Gardner
board: {files: 5, ranks: 5}
start: rnbqk/ppppp/5/PPPPP/RNBQK w - - 0 1
pieces:
  P: {betza: fmWfcF}
castling: false
