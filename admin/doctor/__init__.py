"""What protects this host from bots, and which languages it can run."""
