summary: Four armies on a cross-shaped board. The last with a king wins.
extends: chess
board: {files: 14, ranks: 14}
sides:
  - {name: south, facing: north}
  - {name: west, facing: east}
  - {name: north, facing: south}
  - {name: east, facing: west}
start: "***nRnNnBnKnQnBnNnR***/
  ***nPnPnPnPnPnPnPnP***/
  ***8***/
  wRwP10ePeR/
  wNwP10ePeN/
  wBwP10ePeB/
  wQwP10ePeK/
  wKwP10ePeQ/
  wBwP10ePeB/
  wNwP10ePeN/
  wRwP10ePeR/
  ***8***/
  ***sPsPsPsPsPsPsPsP***/
  ***sRsNsBsQsKsBsNsR*** s - - 0 1"
pieces:
  P: {betza: fmWfcFifmnD, mutate: {when: {reach: rank 8}}}
castling: false
win: [take-a-royal]
stalemate: loss
