"""The contest that `referee demo` runs."""

from pathlib import Path

CONTEST = Path(__file__).with_name("contest.yml")
