summary: Take the chief, or walk yours to the far side.
board: {files: 5, ranks: 6}
start: rscsr/1sss1/5/5/1SSS1/RSCSR
pieces:
  C: {name: chief, betza: K, royal: true}
  R: {name: rider, betza: NN, value: 5}
  S: {name: scout, betza: fsW, value: 1, mutate: {when: {reach: last}, to: [R]}}
win:
  - take-a-royal
  - {reach: last, piece: C}
