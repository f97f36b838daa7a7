"""The board dialect: START, then one TURN and one MOVE for each ply."""
