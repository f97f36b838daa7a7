"""The built-in names (listed in `table`), and what they read and change in a match."""
