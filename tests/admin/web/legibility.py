"""Measures, in the page, whether its text can be read."""

from pathlib import Path


def flaws(page):
    """Text under 11 px as scaled, text that is cut off or overlaps, and a sideways scroll."""
    return page.evaluate(Path(__file__).with_suffix(".js").read_text())
