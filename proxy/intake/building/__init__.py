"""From a submission's files to the command that starts its program."""
