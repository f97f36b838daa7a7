"""XML test cases: reading, judging, and writing one for a foul."""
