"""The Elo scale, and the confidence that every interval has."""

import math

ELO = 400 / math.log(10)  # Points in one unit of log-odds.
Z95 = 1.959964


def expected_share(elo: float) -> float:
    return 1 / (1 + math.exp(-elo / ELO))


def elo_lead(share: float) -> int | None:
    """None for a share of 0 or 1, which no finite lead explains."""
    return round(ELO * math.log(share / (1 - share))) if 0 < share < 1 else None
