"""The rules of every game: pure, and deterministic from a seed. Internal."""
