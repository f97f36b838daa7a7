summary: Knights neither take nor are taken, and lend their move to the friends they guard.
extends: chess
pieces:
  P: {betza: fmWfcFifmnD}
  N:
    betza: mN
    iron: true
    relay:
      - {betza: N, to: [B, R, Q]}
      - {betza: N, to: [P], not-onto: [rank 1, rank 8]}
