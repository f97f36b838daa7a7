summary: Chess in which files a and h touch.
extends: chess
board: {wrap: files}
