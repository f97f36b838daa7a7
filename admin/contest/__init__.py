"""A contest, from its file to its standings."""
