summary: Chess in which a piece attacked by an enemy of its own kind is paralysed.
extends: chess
every-piece: {paralysis: true}
pieces:
  K: {paralysis: false}
