"""Takes a bot that runs here to a server, for one match or a whole contest."""
