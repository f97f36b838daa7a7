"""Grades a class.

classlist (who handed in what)  →  work (built)  →  checks, by way of the scheduler
    →  gradebook (lateness and overrides)  →  exports
"""
