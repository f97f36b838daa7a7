"""Results on disk: one SQLite file in the output folder, with one writer and any readers."""
