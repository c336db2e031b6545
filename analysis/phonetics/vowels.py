"""The vowels of each language, read from `vowel_sets/CODE.toml`. A new language is one new file."""

import tomllib
import unicodedata
from dataclasses import dataclass, replace
from functools import cache
from math import hypot
from pathlib import Path

from analysis.errors import InputError

SETS_DIR = Path(__file__).with_name("vowel_sets")


@dataclass(frozen=True, slots=True)
class Target:
    """An ellipse in the A-B plane, in units of the speaker's resting width. With one of `axes` alone, it is a band."""

    a: float
    b: float
    a_radius: float
    b_radius: float
    axes: str = "ab"

    def offset(self, a: float, b: float) -> tuple[float, float]:
        """How far a shape lies from the centre along A and along B, in radii."""
        return (a - self.a) / self.a_radius * ("a" in self.axes), (b - self.b) / self.b_radius * ("b" in self.axes)

    def gap(self, a: float, b: float) -> float:
        """From the centre, in resting widths. Unlike `distance`, it does not shrink when the tolerance is widened."""
        along_a, along_b = self.offset(a, b)
        return hypot(along_a * self.a_radius, along_b * self.b_radius)

    def distance(self, a: float, b: float) -> float:
        """0 at the centre and 1 on the edge."""
        return hypot(*self.offset(a, b))


@dataclass(frozen=True, slots=True)
class Vowel:
    """`tongue` (height, then place, such as "high front") and `nasal` are what the lips cannot show.

    Vowels that look alike share a practice `group` and its starter `target`. A vowel that cannot be held, such as
    a diphthong, has neither.
    """

    ipa: str
    example: str
    viseme: str
    tongue: str
    nasal: bool = False
    group: str = ""
    target: Target | None = None


@dataclass(frozen=True, slots=True)
class VowelSet:
    code: str
    name: str
    vowels: tuple[Vowel, ...]
    groups: dict[str, Target]

    @property
    def practised(self) -> tuple[Vowel, ...]:
        return tuple(vowel for vowel in self.vowels if vowel.group)

    @property
    def visemes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(vowel.viseme for vowel in self.vowels))

    def regrouped(self, groups: dict[str, Target], members: dict[str, str]) -> "VowelSet":
        """The same vowels with other targets. `members` gives a vowel's group; one that it lacks is not practised."""
        placed = [(vowel, members.get(vowel.ipa, "")) for vowel in self.vowels]
        vowels = tuple(replace(vowel, group=group, target=groups.get(group)) for vowel, group in placed)
        return replace(self, vowels=vowels, groups=groups)

    def find(self, ipa: str) -> Vowel | None:
        """The vowel written `ipa`, with composed or combining diacritics."""
        wanted = unicodedata.normalize("NFD", ipa)
        return next((vowel for vowel in self.vowels if unicodedata.normalize("NFD", vowel.ipa) == wanted), None)


@cache
def vowel_sets() -> dict[str, VowelSet]:
    """Every language's set, by ISO 639-1 code."""
    return {path.stem: _read(path) for path in sorted(SETS_DIR.glob("*.toml"))}


def vowel_set(language: str) -> VowelSet:
    """The set for a code or an English name in any letter case: `fr`, `French`."""
    for found in vowel_sets().values():
        if language.strip().casefold() in (found.code, found.name.casefold()):
            return found
    known = ", ".join(f"{found.code} ({found.name})" for found in vowel_sets().values())
    raise InputError(f"Unknown language {language!r}. Choose from {known}.")


def _read(path: Path) -> VowelSet:
    data = tomllib.loads(path.read_text(encoding="utf-8"))
    groups = {name: Target(**fields) for name, fields in data["groups"].items()}
    vowels = tuple(Vowel(**row, target=groups[row["group"]] if "group" in row else None) for row in data["vowels"])
    return VowelSet(path.stem, data["name"], vowels, groups)
