"""Contests for bots that connect from elsewhere."""
