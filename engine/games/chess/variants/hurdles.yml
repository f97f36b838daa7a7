summary: Racing kings over hurdles, which only a king can hop.
extends: racingkings
start: 8/8/*2**2*/8/1**2**1/8/krbnNBRK/qrbnNBRQ w - - 0 1
pieces:
  K: {moves: [K, {betza: mK, over: "*"}]}
  "*": {name: hurdle, glyph: ╫}
