"""The Elo scale, and the confidence that every interval has."""

import math

ELO = 400 / math.log(10)  # Points in one unit of log-odds.
Z95 = 1.959964


def expected_share(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO))
