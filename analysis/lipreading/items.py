"""The stretches of a labelled recording that can be asked about."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from analysis.corpus.labelling import Labels
from analysis.formats.annotations import Interval, Tier
from analysis.lipreading.consonants import find_consonant
from analysis.phonetics.alphabets import is_pause

LEAST_VOWEL_S = 0.08  # two frames of 25 fps video
LEAST_WORD_S = 0.15
LONGEST_S = 4.0
MARGIN_S = 0.2  # shown on either side, as far as no other answer lies there
WORD_MARGIN_S = 0.04  # about the error of a machine-aligned boundary
TOUCHING_S = 0.02
MAX_WORD_LENGTH = 30
WORD_TIER_NAMES = ("word", "token", "ort", "mot", "wrd", "wort")


class Kind(StrEnum):
    VOWEL = "vowel"
    CONSONANT = "consonant"  # between two vowels
    WORD = "word"


class Item(NamedTuple):
    """`label` is the answer: IPA, or a word. Labels with the same `look` cannot be told apart on the lips."""

    kind: Kind
    label: str
    look: str
    start_s: float = 0.0
    end_s: float = 0.0


class _Phone(NamedTuple):
    start_s: float
    end_s: float
    kind: Kind | None  # None for a pause, or a label that is not known
    ipa: str = ""
    viseme: str = ""


def find_items(labels: Labels, duration_s: float) -> list[Item]:
    phones = _phones(labels, duration_s)
    found = [*_vowels(phones), *_consonants(phones), *_words(labels, phones)]
    inside = (item._replace(start_s=max(item.start_s, 0), end_s=min(item.end_s, duration_s)) for item in found)
    return [item for item in inside if LEAST_VOWEL_S <= item.end_s - item.start_s <= LONGEST_S]


def _phones(labels: Labels, duration_s: float) -> list[_Phone]:
    if not labels.alphabet or labels.shown is None:
        return []
    vowels = {(token.start_s, token.end_s): token for token in labels.tokens}
    phones = []
    for start_s, end_s, label in labels.shown.intervals:
        if token := vowels.get((start_s, end_s)):
            phones.append(_Phone(start_s, min(end_s, duration_s), Kind.VOWEL, token.vowel, token.viseme))
        elif consonant := find_consonant(label, labels.alphabet):
            phones.append(_Phone(start_s, min(end_s, duration_s), Kind.CONSONANT, *consonant))
        elif not is_pause(label):
            phones.append(_Phone(start_s, end_s, None))
    return phones


def _vowels(phones: list[_Phone]) -> Iterator[Item]:
    """With the consonants on either side, as in the paper, but with nothing of the next vowel."""
    vowels = [phone for phone in phones if phone.kind == Kind.VOWEL]
    for index, vowel in enumerate(vowels):
        if vowel.end_s - vowel.start_s >= LEAST_VOWEL_S - 1e-6:
            earliest_s = vowels[index - 1].end_s if index else 0.0
            latest_s = vowels[index + 1].start_s if index + 1 < len(vowels) else math.inf
            span = max(vowel.start_s - MARGIN_S, earliest_s), min(vowel.end_s + MARGIN_S, latest_s)
            yield Item(Kind.VOWEL, vowel.ipa, vowel.viseme, *span)


def _consonants(phones: list[_Phone]) -> Iterator[Item]:
    for before, middle, after in zip(phones, phones[1:], phones[2:], strict=False):
        touching = middle.start_s - before.end_s <= TOUCHING_S and after.start_s - middle.end_s <= TOUCHING_S
        if touching and (before.kind, middle.kind, after.kind) == (Kind.VOWEL, Kind.CONSONANT, Kind.VOWEL):
            yield Item(Kind.CONSONANT, middle.ipa, middle.viseme, before.start_s, after.end_s)


def _words(labels: Labels, phones: list[_Phone]) -> Iterator[Item]:
    """Words look alike when their sounds do, one by one."""
    middles_s = [(phone.start_s + phone.end_s) / 2 for phone in phones]
    for start_s, end_s, label in _word_intervals(labels):
        word = label.strip().strip('.,;:!?"“”').lower()
        is_one_word = len(word) <= MAX_WORD_LENGTH and len(word.split()) == 1 and any(map(str.isalpha, word))
        if is_one_word and not is_pause(word) and end_s - start_s >= LEAST_WORD_S:
            sounds = phones[bisect_left(middles_s, start_s) : bisect_left(middles_s, end_s)]
            is_whole = {phone.kind for phone in sounds} <= {Kind.VOWEL, Kind.CONSONANT} and _fills(
                sounds, end_s - start_s
            )
            look = " ".join(phone.viseme for phone in sounds) if is_whole else f"word {word}"
            yield Item(Kind.WORD, word, look, start_s - WORD_MARGIN_S, end_s + WORD_MARGIN_S)


def _fills(sounds: list[_Phone], duration_s: float) -> bool:
    """A tier of vowels alone says too little of how a word looks."""
    return sum(phone.end_s - phone.start_s for phone in sounds) >= duration_s - 2 * TOUCHING_S


def _word_intervals(labels: Labels) -> list[Interval]:
    def holds_words(tier: Tier) -> bool:
        return tier.name != labels.tier and any(name in tier.name.casefold() for name in WORD_TIER_NAMES)

    tiers = [tier for tier in labels.tiers if holds_words(tier)]
    return max(tiers, key=lambda tier: len(tier.labelled)).labelled if tiers else []
