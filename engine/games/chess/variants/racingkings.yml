summary: Race the king to the eighth rank. No move may give check.
extends: chess
uci-variant: racingkings
pgn-variant: Racing Kings
start: 8/8/8/8/8/8/krbnNBRK/qrbnNBRQ w - - 0 1
castling: false
checks: forbidden
win: [{reach: a8-h8, piece: K, reply: true}]
