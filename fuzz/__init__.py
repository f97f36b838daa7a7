"""Coverage-guided fuzzing of our own parsers. It is run by hand, not in CI."""
