"""Many matches: who plays which deal, the pools that play them, and the store."""
