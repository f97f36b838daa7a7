"""Referee runs contests between programs."""
