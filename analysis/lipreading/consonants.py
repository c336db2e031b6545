"""Consonant labels as IPA, and the visemes into which they fall."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from analysis.phonetics.alphabets import alphabets

_TIE_OR_LENGTH = re.compile("[\u0361\u035cː:_ˈˌʰ]")


class Consonant(NamedTuple):
    ipa: str
    viseme: str


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _by_spelling() -> dict[str, Consonant]:
    return {
        spelling: Consonant(ipa, viseme)
        for viseme, consonants in _table()["visemes"].items()
        for ipa, others in consonants.items()
        for spelling in (ipa, *others)
    }


def find_consonant(label: str, alphabet: str = "ipa") -> Consonant | None:
    """The one consonant that `label` spells, if the table has it."""
    own = _table().get(alphabet, {})
    for spelling in alphabets()[alphabet].spellings(label.strip().strip("/[]"))[:2]:
        if found := _by_spelling().get(own.get(spelling) or _TIE_OR_LENGTH.sub("", spelling)):
            return found
    return None


def example_word(ipa: str, language: str) -> str:
    """A word with that consonant. Empty if the table has none."""
    return str(_table()["examples"].get(language, {}).get(ipa, ""))
