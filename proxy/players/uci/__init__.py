"""Chess engines as players: the board dialect on one side, and UCI on the other."""
