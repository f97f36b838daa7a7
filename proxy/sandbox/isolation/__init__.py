"""The tiers themselves: what Linux is asked to keep a program from."""
