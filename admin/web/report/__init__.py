"""A contest or a match as pages: a static site, one replay, or a live view."""
