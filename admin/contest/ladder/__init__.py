"""A contest that runs all term: students upload, and it plays on by itself."""
