"""Hexwar: a war game on hexagons, whose pieces act as a rule file says."""
