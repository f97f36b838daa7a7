"""Student's t distribution. Every table of standings needs it, and SciPy is slow to import."""

import math
from functools import cache


def chance_below(t: float, freedom: int) -> float:
    """For whole degrees of freedom it is a finite sum of powers of a cosine."""
    angle, odd = math.atan(t / math.sqrt(freedom)), freedom % 2
    total, term, shrink = 0.0, math.cos(angle) if odd else 1.0, math.cos(angle) ** 2
    for power in range(odd + 2, freedom + 1, 2):
        total += term
        term *= shrink * (power - 1) / power
    within = math.sin(angle) * total
    chance = 0.5 + ((angle + within) / math.pi if odd else within / 2)
    return min(max(chance, 0.0), 1.0)  # Far out, rounding takes the sum past either end.


@cache
def t95(freedom: int) -> float:
    """The half-width of a 95% interval, in standard errors. Newton's method, from below."""
    t, step, half = 1.95, 1.0, (freedom + 1) / 2
    peak = math.exp(math.lgamma(half) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)
    while step > 1e-9:
        step = (0.975 - chance_below(t, freedom)) * (1 + t * t / freedom) ** half / peak
        t += step
    return t
