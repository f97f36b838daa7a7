summary: Chess that is also won by bringing the king to the centre.
extends: chess
uci-variant: kingofthehill
pgn-variant: King of the Hill
win: [checkmate, {reach: [d4, e4, d5, e5], piece: K}]
