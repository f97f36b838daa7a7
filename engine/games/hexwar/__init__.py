"""Hexwar: a war game on hexagons, whose pieces act as a rule file says.

A file is repaired (`repair`), read (`document`, `rulebook`) and compiled (`compiler`). Moves come
from `generator`; `paths` retraces one so that `describe` and `census` can tell what happened.
"""
