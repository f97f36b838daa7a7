summary: Three kings a side, and no check. Losing any of them loses.
extends: chess
uci-variant: threekings
pgn-variant: Threekings
start: knbqkbnk/pppppppp/8/8/8/8/PPPPPPPP/KNBQKBNK w - - 0 1
castling: false
win: [take-a-royal]
