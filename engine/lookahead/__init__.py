"""The states that a bot searches with. They are made in its process, from what its seat is told."""
