"""Ranks pairs of submissions by the code that they share. It is a lead for a person, not a mark."""
