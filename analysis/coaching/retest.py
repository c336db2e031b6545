"""Whether a change is more than a person's own variation from one day to the next."""

from collections.abc import Sequence
from statistics import fmean, stdev

LEAST_BASELINES = 2
LEAST_SPREAD = 0.005  # resting widths, so 0.25 mm: days that agree more closely than this do so by luck
TWO_SIDED_95 = 0.975


def retest_range(baselines: Sequence[float]) -> tuple[float, float] | None:
    """Where one more day's mean distance falls 95 times in 100 if nothing has changed: Student's prediction interval.

    It is honestly wide on two baseline days, and narrows quickly with a third and a fourth.
    """
    count = len(baselines)
    if count < LEAST_BASELINES:
        return None
    from scipy.special import stdtrit

    spread = max(stdev(baselines), LEAST_SPREAD) * (1 + 1 / count) ** 0.5
    margin, mean = float(stdtrit(count - 1, TWO_SIDED_95)) * spread, fmean(baselines)
    return max(0.0, mean - margin), mean + margin
