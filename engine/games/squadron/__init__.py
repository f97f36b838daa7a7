"""Squadron Scramble, a card game of 1942."""
