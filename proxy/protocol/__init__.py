"""What is said to a bot and by it. Only `client`, a built-in bot's end, does any I/O."""
