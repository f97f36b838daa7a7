summary: Chess for two pairs, whose partners move in turn and share a clock.
extends: chess
uci-variant: chess
clock: bullet
turn: {seats-per-side: 2}
dead-material: {knight: N, bishop: B}
