"""The jobs of a ladder: what is next, where it runs, and what becomes of its result."""
