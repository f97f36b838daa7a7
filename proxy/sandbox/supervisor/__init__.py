"""The process that starts a program, enforces its limits and ends it. Standard library only."""
