"""The parts of bench/soak.py, and their bots. Each bot says on stderr what it is about to do."""
