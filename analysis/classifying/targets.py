"""Practice targets from the vowels of a corpus. Shapes are in units of each speaker's resting width."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from analysis.arrays import Floats
from analysis.coaching.calibration import CLOSED_B, LEAST_B_RADIUS
from analysis.phonetics.vowels import Target

LEAST_TOKENS = 5  # with open lips; fewer say too little of a vowel's spread
RADIUS_SDS = 1.5  # an ellipse that holds 68% of a Gaussian, as on the dashboard
LEAST_A_RADIUS = 0.1  # about 5 mm, the error of measuring A on a narrow opening
SD_PER_MAD = 1.4826


class Group(NamedTuple):
    vowels: tuple[str, ...]
    target: Target
    points: Floats  # (tokens, 2)


def practice_groups(shapes: Mapping[str, Floats]) -> list[Group]:
    """From each vowel's (A, B) points. Vowels with too few open tokens are in no group.

    While one target's centre lies inside another, the nearest such two are joined. So a learner who makes a target's
    very shape is never inside another.
    """
    usable = {vowel: points[points[:, 1] >= CLOSED_B] for vowel, points in shapes.items()}
    groups = [_group((vowel,), points) for vowel, points in usable.items() if len(points) >= LEAST_TOKENS]
    while len(groups) > 1:
        first, second = min(combinations(groups, 2), key=lambda pair: _apart(*pair))
        if _apart(first, second) > 1:
            break
        vowels = tuple(vowel for vowel in shapes if vowel in first.vowels + second.vowels)
        joined = _group(vowels, np.concatenate([first.points, second.points]))
        groups = [joined if group is first else group for group in groups if group is not second]
    return groups


def _group(vowels: tuple[str, ...], points: Floats) -> Group:
    """Medians, so that a few misaligned tokens neither move nor widen the target."""
    centre = np.median(points, axis=0)
    sd = SD_PER_MAD * np.median(abs(points - centre), axis=0)
    radii = np.maximum(RADIUS_SDS * sd, (LEAST_A_RADIUS, LEAST_B_RADIUS))
    a, b, a_radius, b_radius = (round(float(value), 3) for value in (*centre, *radii))
    return Group(vowels, Target(a, b, a_radius, b_radius), points)


def _apart(first: Group, second: Group) -> float:
    one, other = first.target, second.target
    return min(one.distance(other.a, other.b), other.distance(one.a, one.b))
