"""Whether a change is more than a person's own variation from one day to the next."""

from collections.abc import Sequence
from statistics import fmean, stdev

LEAST_BASELINES = 2
LEAST_SPREAD = 0.005  # resting widths, so 0.25 mm: days that agree more closely than this do so by luck
# Student's t at 97.5%, from 1 degree of freedom; beyond these the last errs on the wide side. SciPy is slow to import.
T_975 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


def retest_range(baselines: Sequence[float]) -> tuple[float, float] | None:
    """Where one more day's mean distance falls 95 times in 100 if nothing has changed: Student's prediction interval.

    It is honestly wide on two baseline days, and narrows quickly with a third and a fourth.
    """
    count = len(baselines)
    if count < LEAST_BASELINES:
        return None
    spread = max(stdev(baselines), LEAST_SPREAD) * (1 + 1 / count) ** 0.5
    margin, mean = T_975[: count - 1][-1] * spread, fmean(baselines)
    return max(0.0, mean - margin), mean + margin
