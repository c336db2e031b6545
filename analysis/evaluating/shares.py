"""Intervals for shares."""

from math import sqrt

Z_95 = 1.96


def wilson(share: float, count: float) -> list[float]:
    """Wilson's 95% interval for a share of `count` independent trials."""
    pull = Z_95**2 / count
    centre, reach = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return [min(1.0, max(0.0, (centre + side * reach) / (1 + pull))) for side in (-1, 1)]
