"""Pages: a contest's report, a replay, and a seat for a person."""
