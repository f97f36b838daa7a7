summary: The race across a star of 121 cells, for 2, 3, 4 or 6 players.
board: {shape: star, size: 4}
start: m/mm/mmm/mmmm/13/12/11/10/9/10/11/12/13/MMMM/MMM/MM/M
pieces:
  M:
    name: man
    glyph: ●
    value: 1
    moves: [mW, {betza: mW, over: any, repeat: true}]
win: [{reach: opposite, all: true}]
stalemate: skip
draws: {quiet-plies: 0}
options:
  players:
    help: How many play.
    default: 2
    choices: [2, 3, 4, 6]
    cases:
      3:
        sides:
          - {name: red, facing: north}
          - {name: green, facing: south-east}
          - {name: blue, facing: south-west}
        start:
          1/2/3/4/gMgMgMgM5bMbMbMbM/gMgMgM6bMbMbM/
          gMgM7bMbM/gM8bM/9/10/11/
          12/13/rMrMrMrM/rMrMrM/rMrM/rM
      4:
        sides:
          - {name: red, facing: north}
          - {name: yellow, facing: north-east}
          - {name: cyan, facing: south}
          - {name: blue, facing: south-west}
        start:
          cM/cMcM/cMcMcM/cMcMcMcM/9bMbMbMbM/9bMbMbM/
          9bMbM/9bM/9/yM9/yMyM9/
          yMyMyM9/yMyMyMyM9/rMrMrMrM/rMrMrM/rMrM/rM
      6:
        sides:
          - {name: red, facing: north}
          - {name: yellow, facing: north-east}
          - {name: green, facing: south-east}
          - {name: cyan, facing: south}
          - {name: blue, facing: south-west}
          - {name: purple, facing: north-west}
        start:
          cM/cMcM/cMcMcM/cMcMcMcM/gMgMgMgM5bMbMbMbM/gMgMgM6bMbMbM/
          gMgM7bMbM/gM8bM/9/yM8pM/yMyM7pMpM/
          yMyMyM6pMpMpM/yMyMyMyM5pMpMpMpM/rMrMrMrM/rMrMrM/rMrM/rM
