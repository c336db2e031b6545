"""The demonstration: a short exercise, and pictures of the synthetic talker for the page to play as its camera."""

from functools import lru_cache
from io import BytesIO

from PIL import Image

from analysis.coaching.exercises import Plan, Step
from analysis.phonetics.vowels import vowel_set
from analysis.synthetic import RESTING_WIDTH_MM, Shape, View, render

LANGUAGE = "en"
SHOWN = ("ɑ", "u", "i")  # the corners of the A-B plane
MOST_A_PERCENT, MOST_B_PERCENT = 110, 70
VIEW = View(width=800, height=600, px_per_mm=2.4)


def plan() -> Plan:
    vowels = vowel_set(LANGUAGE)
    return Plan(tuple(Step(ipa, vowel.group) for ipa in SHOWN if (vowel := vowels.find(ipa))), vowels.groups)


@lru_cache(maxsize=32)
def picture(a_percent: int, b_percent: int) -> bytes:
    """A JPEG of the talker with A and B at these shares of its resting width."""
    shape = Shape(RESTING_WIDTH_MM * a_percent / 100, RESTING_WIDTH_MM * b_percent / 100)
    jpeg = BytesIO()
    Image.fromarray(render(shape, view=VIEW).rgb).save(jpeg, "JPEG", quality=90)
    return jpeg.getvalue()
