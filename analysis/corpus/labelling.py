"""A recording's vowel tokens: the choice of tier and alphabet, and the labels left over."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from analysis.corpus.records import Opener, Problem, Source, Token
from analysis.errors import InputError
from analysis.formats.annotations import (
    MAX_ANNOTATION_BYTES,
    Interval,
    NoTimesError,
    Tier,
    TimeUnitQuestion,
    read_entries,
)
from analysis.formats.text import decode_text
from analysis.phonetics.alphabets import NotVowel, alphabets_for, is_pause, map_label
from analysis.phonetics.vowels import Vowel, vowel_set

PHONE_TIER_SHARE = 0.6  # of a tier's labels must be phones; among words, only the likes of "a" and "I" are
_PHONE_TIER = re.compile(r"phon|vowel|voyelle|segment|mau|sampa|ipa", re.IGNORECASE)
_WORD_TIER = re.compile(r"word|token|ort|transcri|utter|sentence|phrase|text", re.IGNORECASE)


@dataclass(frozen=True)
class LabelSettings:
    """An admin's choices; "" leaves one to lipweb. `overrides` maps a label to a vowel's IPA, or to "" for no vowel."""

    tier: str = ""
    alphabet: str = ""
    time_unit: str = ""
    overrides: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Labels:
    """All that is known of one recording's labels. `words` is set where English words still need aligning."""

    tiers: list[Tier] = field(default_factory=list)
    shown: Tier | None = None
    tier: str = ""
    alphabet: str = ""
    machine_aligned: bool = False
    tokens: list[Token] = field(default_factory=list)
    unmapped: dict[str, int] = field(default_factory=dict)
    words: list[Interval] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    question: TimeUnitQuestion | None = None

    @property
    def tier_names(self) -> list[str]:
        return list(dict.fromkeys(tier.name for tier in self.tiers))


class LabelReader:
    """Keep one for a whole corpus, so that a file that covers many recordings is read once."""

    def __init__(self, opener: Opener, language: str, settings: LabelSettings | None = None) -> None:
        self._opener = opener
        self._vowels = vowel_set(language)
        self._settings = settings or LabelSettings()
        self._entries = lru_cache(maxsize=8)(self._read_entries)

    def read(self, source: Source, *, offset_s: float = 0.0, aligned: list[Tier] | None = None) -> Labels:
        """`offset_s` is added to the files' times. `aligned` serves where they give no phones. Never raises."""
        labels = Labels()
        transcript = ""
        for path in source.annotations:
            transcript = self._add_file(labels, path, source.entry, offset_s) or transcript
        choice = self._choose(labels.tiers)
        if choice is None and aligned:
            labels.tiers += [_shifted(replace(tier, name=f"{tier.name} (aligned)"), offset_s) for tier in aligned]
            choice, labels.machine_aligned = (labels.tiers[-1], "arpabet"), True
        if choice is None and source.label:
            whole = Tier("file", [Interval(0.0, math.inf, source.label)])
            choice = whole, self._best_alphabet(whole)[1]
        if choice is None:
            self._note_missing_phones(labels, source, transcript, offset_s)
        else:
            self._add_tokens(labels, *choice)
        return labels

    def _read_bytes(self, path: str) -> bytes:
        with self._opener(path) as file:
            return file.read(MAX_ANNOTATION_BYTES + 1)

    def _read_entries(self, path: str) -> dict[str, list[Tier]] | InputError:
        """Returns a fault, as raising it would leave it out of the cache."""
        try:
            return read_entries(self._read_bytes(path), path, time_unit=self._settings.time_unit or None)
        except InputError as error:
            return error
        except OSError as error:
            return InputError(f"It cannot be read ({error.strerror}). Add the file again.")

    def _add_file(self, labels: Labels, path: str, entry: str, offset_s: float) -> str:
        """Add the file's tiers or its fault to `labels`. Returns its text if it is a transcript."""
        entries = self._entries(path)
        if isinstance(entries, NoTimesError):
            return decode_text(self._read_bytes(path))
        if isinstance(entries, TimeUnitQuestion):
            labels.question = entries
            labels.problems.append(Problem(path, str(entries), "Choose the time unit in the label settings."))
        elif isinstance(entries, InputError):
            labels.problems.append(Problem(path, str(entries)))
        elif entry in entries or len(entries) == 1:
            labels.tiers += [_shifted(tier, offset_s) for tier in entries.get(entry, next(iter(entries.values())))]
        else:
            cure = "Give it a name of its own, such as labels.csv."
            labels.problems.append(Problem(path, "It is named after one recording but lists several.", cure))
        return ""

    def _map(self, label: str, alphabet: str) -> Vowel | NotVowel:
        if (override := self._settings.overrides.get(label.strip())) is not None:
            return self._vowels.find(override) or NotVowel.CONSONANT
        return map_label(label, alphabet, self._vowels.code)

    def _best_alphabet(self, tier: Tier) -> tuple[tuple[float, int], str]:
        """The share of labels that an alphabet knows and the number that it makes vowels, for the best fit."""
        counts = Counter(interval.label for interval in tier.intervals if not is_pause(interval.label))

        def fit(alphabet: str) -> tuple[float, int]:
            found = [(self._map(label, alphabet), count) for label, count in counts.items()]
            known = sum(count for sound, count in found if sound is not NotVowel.UNMAPPED)
            return known / max(counts.total(), 1), sum(count for sound, count in found if isinstance(sound, Vowel))

        candidates = [self._settings.alphabet] if self._settings.alphabet else alphabets_for(self._vowels.code)
        return max(((fit(alphabet), alphabet) for alphabet in candidates), key=lambda pair: pair[0])

    def _choose(self, tiers: list[Tier]) -> tuple[Tier, str] | None:
        named = [tier for tier in tiers if self._settings.tier and tier.name == self._settings.tier]
        ranked = []
        for tier in named or tiers:
            (share, vowels), alphabet = self._best_alphabet(tier)
            says_phones = bool(_PHONE_TIER.search(tier.name))
            if named or (vowels and (says_phones or share >= PHONE_TIER_SHARE)):
                ranked.append(((share >= PHONE_TIER_SHARE, says_phones, vowels, share), tier, alphabet))
        return max(ranked, key=lambda item: item[0])[1:] if ranked else None

    def _add_tokens(self, labels: Labels, tier: Tier, alphabet: str) -> None:
        labels.shown, labels.tier, labels.alphabet = tier, tier.name, alphabet
        for start_s, end_s, label in tier.intervals:
            sound, text = self._map(label, alphabet), label.strip()
            if isinstance(sound, Vowel):
                labels.tokens.append(Token(start_s, end_s, text, sound.ipa, sound.viseme))
            elif sound in (NotVowel.UNMAPPED, NotVowel.FOREIGN):
                labels.unmapped[text] = labels.unmapped.get(text, 0) + 1

    def _note_missing_phones(self, labels: Labels, source: Source, transcript: str, offset_s: float) -> None:
        labels.shown = max(labels.tiers, key=_wordiness, default=None)
        spoken = _shifted(labels.shown, -offset_s).intervals if labels.shown else []
        words = [interval for interval in spoken if not is_pause(interval.label)]
        if transcript and not words:
            words = [Interval(0.0, math.inf, transcript)]
        if words and self._vowels.code == "en" and source.kind == "video":
            labels.words = words
        elif words:
            message = f"Its labels hold no {self._vowels.name} vowels."
            cure = "Check the corpus's language, choose a tier in the label settings, or add a tier of phones."
            labels.problems.append(Problem(source.path, message, cure))
        elif not labels.problems and source.kind == "video":
            cure = "Add a label file of the same name. It can be measured without one."
            labels.problems.append(Problem(source.path, "It has no labels.", cure))


def _wordiness(tier: Tier) -> tuple[bool, bool, int]:
    return not tier.is_points, bool(_WORD_TIER.search(tier.name)), len(tier.labelled)


def _shifted(tier: Tier, offset_s: float) -> Tier:
    if not offset_s:
        return tier
    moved = [Interval(start_s + offset_s, end_s + offset_s, label) for start_s, end_s, label in tier.intervals]
    return replace(tier, intervals=moved)
