summary: Chess in which a piece captures without moving.
extends: chess
every-piece: {capture: range}
pieces:
  P: {betza: fmWfcFifmnD}
