"""From ranked results to ratings and the next tables. It has no I/O, and runs in a worker."""
