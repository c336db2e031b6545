"""Targets made from a therapist's own vowels. Shapes are in resting widths, so they fit a mouth of any size."""

from collections.abc import Mapping, Sequence
from statistics import fmean, median

from analysis.coaching.samples import Shape
from analysis.phonetics.vowels import Target, VowelSet

MARGIN = 1.5  # a shape within 1/1.5 of both radii lies inside the ellipse


def model_targets(vowels: VowelSet, held: Mapping[str, Sequence[Shape]]) -> dict[str, Target]:
    """A target for each practice group that has a vowel in `held`.

    It keeps the starter tolerance, or grows to hold all of the group's vowels, since none is wrong for being another.
    """
    targets = {}
    for group, starter in vowels.groups.items():
        takes = [held[vowel.ipa] for vowel in vowels.practised if vowel.group == group and held.get(vowel.ipa)]
        if takes:
            widths, openings = ([median(shape[axis] for shape in take) for take in takes] for axis in (0, 1))
            (a, a_radius), (b, b_radius) = _span(widths, starter.a_radius), _span(openings, starter.b_radius)
            targets[group] = Target(a, b, a_radius, b_radius)
    return targets


def _span(values: Sequence[float], least_radius: float) -> tuple[float, float]:
    centre = fmean(values)
    return round(centre, 3), round(max(least_radius, *(MARGIN * abs(value - centre) for value in values)), 3)
