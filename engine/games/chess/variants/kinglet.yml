summary: The pawns are royal, and promote only to kings. Take them all to win.
extends: chess
uci-variant: kinglet
pgn-variant: Kinglet
pieces:
  P: {royal: true, mutate: {to: [K]}}
  K: {royal: false}
win: [take-all-royals]
