"""Label alphabets, read from `alphabet_tables/CODE.toml`, and the mapping of a label to a language's vowel."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from analysis.errors import InputError
from analysis.phonetics.vowels import Vowel, vowel_set

TABLES_DIR = Path(__file__).with_name("alphabet_tables")
ORDER = ("ipa", "sampa", "x-sampa", "arpabet", "romaji", "kana")  # the first wins where several fit equally well

# Pauses and noises, as HTK, Julius, Kaldi, TIMIT, MAUS and SPPAS write them.
_PAUSE = re.compile(r"|sil[be]?|silence|sp|spn|pau|epi|h#|fp|gb|dummy|noise|laugh|[#+*_.-]+|<.*>|\+.+\+|\{[a-z]+\}")
_LENGTH = re.compile("[ː:]")


class NotVowel(Enum):
    PAUSE = "pause"
    CONSONANT = "consonant"
    UNMAPPED = "unmapped"  # not in the alphabet
    FOREIGN = "foreign"  # a vowel of the alphabet that the language's set lacks


@dataclass(frozen=True)
class Alphabet:
    code: str
    name: str
    languages: tuple[str, ...]  # empty for any
    any_case: bool
    sounds: dict[str, str]  # spelling: IPA
    sounds_in: dict[str, dict[str, str]]  # likewise, by language
    consonants: re.Pattern[str]
    marks: re.Pattern[str]
    onset: re.Pattern[str]

    def spellings(self, label: str) -> list[str]:
        """The label as it is, then without more and more of its detail."""
        whole = unicodedata.normalize("NFKD", label).casefold() if self.any_case else _decomposed(label)
        unmarked = self.marks.sub("", whole)
        short = _LENGTH.sub("", unmarked)
        return [whole, unmarked, short, self.onset.sub("", short)]


@cache
def _table(code: str) -> dict[str, Any]:
    return tomllib.loads((TABLES_DIR / f"{code}.toml").read_text(encoding="utf-8"))


def _decomposed(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _read(code: str) -> Alphabet:
    table = _table(code)
    layers = [_table(table["extends"]), table] if "extends" in table else [table]
    return Alphabet(
        code,
        table["name"],
        tuple(table.get("languages", ())),
        table.get("any_case", False),
        {_decomposed(form): ipa for layer in layers for ipa, forms in layer["vowels"].items() for form in forms},
        table.get("in", {}),
        re.compile(table["consonants"]),
        re.compile(table["marks"]),
        re.compile(table.get("onset", "^")),
    )


@cache
def alphabets() -> dict[str, Alphabet]:
    return {code: _read(code) for code in ORDER}


def alphabets_for(language: str) -> list[str]:
    """The codes of the alphabets in which a language can be written."""
    code = vowel_set(language).code
    return [found.code for found in alphabets().values() if not found.languages or code in found.languages]


@lru_cache(maxsize=65536)
def map_label(label: str, alphabet: str, language: str) -> Vowel | NotVowel:
    """The language's vowel that `label` spells in `alphabet`, or why it is none."""
    if alphabet not in alphabets():
        raise InputError(f"Unknown alphabet {alphabet!r}. Choose from {', '.join(ORDER)}.")
    table, vowels = alphabets()[alphabet], vowel_set(language)
    bare = re.sub(r"^[/\[](.+)[/\]]$", r"\1", label.strip())
    if is_pause(bare):
        return NotVowel.PAUSE
    spellings = table.spellings(bare)
    for spelling in spellings:
        if ipa := table.sounds_in.get(vowels.code, {}).get(spelling) or table.sounds.get(spelling):
            nearest = _table("ipa")["nearest"].get(vowels.code, {})
            return vowels.find(ipa) or vowels.find(nearest.get(ipa, "")) or NotVowel.FOREIGN
    return NotVowel.CONSONANT if any(map(table.consonants.fullmatch, spellings)) else NotVowel.UNMAPPED


def is_pause(label: str) -> bool:
    return bool(_PAUSE.fullmatch(label.strip().casefold()))
