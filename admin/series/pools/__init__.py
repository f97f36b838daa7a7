"""Runs many jobs at once, on this machine or a cluster."""
