"""What is said to a bot and by it. Nothing here does any I/O."""
