# Stockfish against itself: ten openings, each played from both sides.
game: chess
players:
  deep: uci:stockfish depth=4 Hash=1 Use_NNUE=false
  shallow: uci:stockfish depth=2 Hash=1 Use_NNUE=false
openings: openings.epd
rounds: 10
time: 10s+100ms
