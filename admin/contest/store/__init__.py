"""A contest's tables in the store."""
