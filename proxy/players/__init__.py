"""Whatever can take a seat: a launched or remote bot, a script, an engine or a built-in bot."""
