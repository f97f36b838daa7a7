"""Judges the time of an answer, and does not charge a bot for a busy host."""
