"""One match: its settings, its play, its result, its log and its replay."""
