summary: Both sides get the same random army. Take the king to win.
extends: chess
win: [take-a-royal]
options:
  seed: {min: 0, help: "Fixes the army. Left out, each deal draws its own."}
  mode:
    help: Whether each piece has its own tier, or the pieces buy tiers from a budget.
    default: classic
    choices: [classic, budget]
  budget: {min: 0, max: 10000, help: "Points to spend, ten a tier. Left out, 50 to 79 are drawn."}
  pawns:
    help: Whether the pawns are drawn too.
    default: random
    choices: [random, standard]
    cases: {standard: {army: {pools: {P: null}}}}
  king:
    help: Whether the king is drawn too.
    default: random
    choices: [random, standard]
    cases: {standard: {army: {pools: {K: null}}}}
army:
  seed: $seed
  mode: $mode
  budget: $budget
  ranks: {R: 3, N: 1, B: 2, Q: 4}  # Each piece's tier, and the order in which they spend.
  tiers:
    - {value: 2, pool: [R3, B3, K, fB2mW, mfsRcN]}
    - {value: 3, pool: [N, C, R4, Q2, mBcR]}
    - {value: 4, pool: [B, R4F, NmK, Q2mN]}
    - {value: 5, pool: [R, BmW, NWD, NR3, BN, BC]}
    - {value: 9, pool: [Q, RN, RfB, Q3N]}
    - {value: 12, pool: [QN]}
  pools:
    P:
      - mfWcfF
      - mfR2cfF
      - mvWcfF
      - mfsWcfF
      - mfFcfW
      - moves: [fmF, {betza: fF, capture: overtake, repeat: true}]
    K: [K, W, FfW, WfF]
