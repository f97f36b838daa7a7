summary: Knight-relay chess on a cylinder, where pieces capture without moving.
extends: knightrelay
board: {wrap: files}
every-piece: {capture: range}
