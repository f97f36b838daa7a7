"""What a student is given in order to repeat a failure: commands, and the files that they read."""
