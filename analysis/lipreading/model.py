"""The model mouth: the synthetic talker, saying items in silence. Its shapes come from rules, not speakers."""

import random
import tomllib
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from analysis.arrays import Floats, Image
from analysis.formats.pictures import ArrayPicture
from analysis.lipreading.consonants import find_consonant
from analysis.lipreading.items import Item, Kind
from analysis.lipreading.views import HEIGHT_PX, WIDTH_PX, Shot, Show, draw, window_for
from analysis.measuring.method import NOMINAL_EYE_WIDTH_MM
from analysis.phonetics.vowels import Vowel, vowel_set
from analysis.synthetic import OPEN, REST, RESTING_WIDTH_MM, Look, Segment, Shape, View, render, shape_at
from analysis.synthetic.looks import MOUTH_Y_MM
from analysis.synthetic.mouth import edges, outer_width_mm
from analysis.synthetic.talker import face_to_frame

RATE_HZ = 25
PAUSE_S, VOWEL_S, CONSONANT_S = 0.12, 0.32, 0.2  # slow, clear speech
LONE_VOWEL_S = 0.6
SCATTER = 0.2  # of a target's radius, so that no two showings are the same picture
CONSONANT_SHAPES = {
    "lips-together": REST,
    "lip-to-teeth": Shape(34, 2.5, tongue=0),
    "rounded": Shape(10, 4),
    "tongue-to-teeth": Shape(38, 9, tongue=1),
    "pushed-out": Shape(27, 9, rounding=0.55, tongue=0),
    "teeth-close": Shape(43, 6, tongue=0),
    "tongue-tip": Shape(38, 15, tongue=1),
    "hidden": Shape(39, 14, tongue=0.1),
}
_WHOLE_FACE = View(WIDTH_PX + 80, HEIGHT_PX + 80, px_per_mm=1.6)
_CLOSE_UP = View(WIDTH_PX, HEIGHT_PX, px_per_mm=4.0, shift_px=(0, -200))
_OUTLINE_POINTS = 24


@cache
def _table(language: str) -> dict[str, Any]:
    """A language with no entry has only its vowels."""
    tables = tomllib.loads(Path(__file__).with_name("model_words.toml").read_text(encoding="utf-8"))
    return dict(tables.get(language, {"consonants": "", "words": {}}))


def _sound(ipa: str, language: str) -> Any:
    return vowel_set(language).find(ipa) or find_consonant(ipa)


def model_items(language: str, kind: Kind) -> list[Item]:
    if kind == Kind.VOWEL:
        return [Item(kind, vowel.ipa, vowel.viseme) for vowel in vowel_set(language).practised]
    if kind == Kind.CONSONANT:
        return [Item(kind, *_sound(ipa, language)) for ipa in _table(language)["consonants"].split()]
    return [
        Item(kind, word, " ".join(_sound(ipa, language).viseme for ipa in sounds.split()))
        for word, sounds in _table(language)["words"].items()
    ]


def model_script(language: str, kind: Kind, label: str, chance: random.Random) -> list[Segment]:
    def say(ipa: str) -> Segment:
        sound = _sound(ipa, language)
        if not isinstance(sound, Vowel):
            return Segment(ipa, CONSONANT_SHAPES[sound.viseme], CONSONANT_S)
        target = sound.target
        assert target
        a, b = (
            centre + radius * chance.uniform(-SCATTER, SCATTER)
            for centre, radius in ((target.a, target.a_radius), (target.b, target.b_radius))
        )
        return Segment(ipa, Shape(a * RESTING_WIDTH_MM, b * RESTING_WIDTH_MM), VOWEL_S)

    if kind == Kind.VOWEL:
        said = [say(label)._replace(duration_s=LONE_VOWEL_S)]
    elif kind == Kind.CONSONANT:
        vowel = Segment("a", Shape(OPEN.a_mm, OPEN.b_mm * (1 + chance.uniform(-SCATTER, SCATTER) / 2)), VOWEL_S)
        said = [vowel, say(label), vowel]
    else:
        said = [say(ipa) for ipa in _table(language)["words"][label].split()]
    return [pause := Segment("", REST, PAUSE_S), *said, pause]


def model_pictures(script: list[Segment], show: Show) -> Iterator[tuple[float, Image]]:
    view = _WHOLE_FACE if show == Show.FACE else _CLOSE_UP
    window = window_for(show, [_outlines(OPEN, view)[0]], NOMINAL_EYE_WIDTH_MM * view.px_per_mm, 0)

    @cache  # most frames hold a shape that is drawn already
    def drawn(shape: Shape) -> Image:
        return draw(show, Shot(partial(_picture, shape, view), *_outlines(shape, view)), window)

    for index in range(round(sum(segment.duration_s for segment in script) * RATE_HZ)):
        yield index / RATE_HZ, drawn(shape_at(script, index / RATE_HZ))


def _picture(shape: Shape, view: View) -> ArrayPicture:
    return render(shape, view=view).picture()


def _outlines(shape: Shape, view: View) -> tuple[Floats, Floats]:
    """The outer and inner edges of the lips, in frame pixels."""
    matrix, across = face_to_frame(view), np.cos(np.linspace(0, np.pi, _OUTLINE_POINTS))

    def ring(width_mm: float, upper: str, lower: str) -> Floats:
        x = across * width_mm / 2
        found = edges(x, shape, Look())
        y = MOUTH_Y_MM + np.concatenate((getattr(found, upper), getattr(found, lower)[::-1]))
        return np.asarray(np.column_stack((np.concatenate((x, x[::-1])), y)) @ matrix[:, :2].T + matrix[:, 2])

    return ring(outer_width_mm(shape), "outer_top", "outer_bottom"), ring(shape.a_mm * shape.is_open, "top", "bottom")
