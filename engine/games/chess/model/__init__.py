"""A compiled variant and a position in it: the board, the men, and where each can reach."""
