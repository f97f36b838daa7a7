"""Runs a ladder: joins its store, its matches and its site into one process."""
