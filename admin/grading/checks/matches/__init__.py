"""Checks that play matches."""
