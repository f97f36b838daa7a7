# Two honest bots, and one for each kind of foul.
version: 1
game: squadron
options: {battles: 3}
players:
  greedy: builtin:greedy
  random: builtin:random
  cheater: builtin:cheater
  garbler: builtin:garbler
  sleeper: builtin:sleeper
time: 300ms
seed: 170141183460469231731687303715884105727
