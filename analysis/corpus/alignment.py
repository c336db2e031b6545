"""Forced alignment of English words to phones, with PocketSphinx's US English model."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.formats.annotations import Interval, Tier
from analysis.formats.sound import read_sound

RATE_HZ = 16_000  # the model's
FRAMES_PER_S = 100
# The phone pass takes memory in proportion to a stretch's length squared, so long recordings are cut between words.
STRETCH_S = 15.0
PAUSE_S = 1.0  # a gap this long always ends a stretch
MARGIN_S = 0.5  # of sound kept around a stretch, as given word times are rough
MAX_UNTIMED_S = 1800  # the word pass over a transcript with no times grows with its length squared too

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_ASIDE = re.compile(r"\[[^\]]*\]|<[^>]*>|\{[^}]*\}|\b(?:ipu|gpd)_\d+|\b(?:sil|sp)\b")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_SPOKEN_NOISE = "+SPN+"

Samples = NDArray[np.int16]


class Alignment(NamedTuple):
    """`tiers` are the words, then the phones in ARPAbet. `skipped` names each word or stretch left without phones."""

    tiers: list[Tier]
    skipped: list[str]


def align(path: str | PathLike[str], words: Sequence[Interval]) -> Alignment:
    """Align the sound of a video or sound file. A label may hold many words; a transcript ends at infinity."""
    samples = read_sound(Path(path), RATE_HZ)
    if not samples.any():
        raise InputError("It has no sound to align the words with. Add a WAV file of the same name, or phone labels.")
    duration_s = len(samples) / RATE_HZ
    timed = [word for interval in words for word in _timed_words(samples, interval, duration_s)]
    found, phones = Tier("words", []), Tier("phones", [])
    skipped = sorted({word for interval in words for word in _words_of(interval.label) if _is_unknown(word)})
    for stretch in _stretches(timed, duration_s):
        if not _align_stretch(samples, stretch, found, phones):
            skipped.append(f"{stretch.start_s:.1f} to {stretch.end_s:.1f} s")
    if not phones.intervals:
        raise InputError("The words could not be found in the sound. Check that they are this recording's, in English.")
    return Alignment([found, phones], skipped)


@cache
def _decoder() -> Any:
    try:
        from pocketsphinx import Decoder
    except ImportError:
        raise InputError("Alignment needs PocketSphinx, which on Arm Linux needs Python 3.11.") from None
    # Wide beams: with few words to choose from they cost little, and narrow ones lose the only path.
    return Decoder(samprate=RATE_HZ, lm=None, bestpath=False, beam=1e-80, wbeam=1e-60, pbeam=1e-80, loglevel="FATAL")


def _words_of(text: str) -> list[str]:
    words = _WORD.findall(_ASIDE.sub(" ", text.casefold().replace("’", "'")))
    digits = {str(value): name for value, name in enumerate(_NUMBERS)}
    return [digits.get(word, word) for word in words]


def _is_unknown(word: str) -> bool:
    """A word that the dictionary lacks is entered as noise, so that its neighbours can still be aligned."""
    if _decoder().lookup_word(word) is None:
        _decoder().add_word(word, _SPOKEN_NOISE, update=False)
    return bool(_decoder().lookup_word(word) == _SPOKEN_NOISE)


def _decode(samples: Samples, stretch: Interval) -> None:
    decoder = _decoder()
    decoder.reinit_feat()  # the noise estimate would carry over, and make a result depend on what came before
    decoder.start_utt()
    decoder.process_raw(
        samples[round(stretch.start_s * RATE_HZ) : round(stretch.end_s * RATE_HZ)].tobytes(), full_utt=True
    )
    decoder.end_utt()


def _find_words(samples: Samples, stretch: Interval) -> list[Interval]:
    """The first pass. Empty unless it reaches the last word."""
    words = _words_of(stretch.label)
    if not words or stretch.end_s - stretch.start_s < 0.1:
        return []
    for word in words:
        _is_unknown(word)
    _decoder().set_align_text(" ".join(words))
    _decode(samples, stretch)
    segments = [segment for segment in _decoder().seg() or () if segment.word[0] not in "<[("]
    found = [_placed(stretch, item.start_frame, item.end_frame + 1, item.word) for item in segments]
    return found if len(found) == len(words) else []


def _placed(stretch: Interval, first_frame: int, end_frame: int, name: str) -> Interval:
    start_s, end_s = (round(stretch.start_s + frame / FRAMES_PER_S, 4) for frame in (first_frame, end_frame))
    return Interval(start_s, end_s, name.partition("(")[0])  # "the(2)" is a word's second pronunciation


def _timed_words(samples: Samples, interval: Interval, duration_s: float) -> list[Interval]:
    inside = Interval(max(interval.start_s, 0.0), min(interval.end_s, duration_s), interval.label)
    if inside.end_s - inside.start_s > MAX_UNTIMED_S:
        raise InputError(f"A transcript with no times may cover {MAX_UNTIMED_S // 60} minutes. Time its sentences.")
    if inside.end_s - inside.start_s > STRETCH_S:
        return _find_words(samples, inside) or [inside]
    return [inside] if _words_of(inside.label) else []


def _stretches(words: list[Interval], duration_s: float) -> Iterator[Interval]:
    """Runs of words, each with a margin that stops halfway to the next run."""
    runs: list[list[Interval]] = []
    for word in words:
        if not runs or word.start_s - runs[-1][-1].end_s > PAUSE_S or word.end_s - runs[-1][0].start_s > STRETCH_S:
            runs.append([])
        runs[-1].append(word)
    for index, run in enumerate(runs):
        before_s = runs[index - 1][-1].end_s if index else -math.inf
        after_s = runs[index + 1][0].start_s if index + 1 < len(runs) else math.inf
        start_s = max(0.0, run[0].start_s - MARGIN_S, (before_s + run[0].start_s) / 2)
        end_s = min(duration_s, run[-1].end_s + MARGIN_S, (run[-1].end_s + after_s) / 2)
        yield Interval(start_s, end_s, " ".join(word.label for word in run))


def _align_stretch(samples: Samples, stretch: Interval, words: Tier, phones: Tier) -> bool:
    """Add the stretch's words and phones to the tiers, unless either pass fails."""
    if not (found := _find_words(samples, stretch)):
        return False
    try:
        _decoder().set_alignment()
        _decode(samples, stretch)
    except RuntimeError:
        return False
    words.intervals.extend(found)
    # A neighbour soaks up part of an unknown word's sound, so its phones are not to be trusted either.
    doubted = [
        (found[max(index - 1, 0)].start_s, found[min(index + 1, len(found) - 1)].end_s)
        for index, word in enumerate(found)
        if _is_unknown(word.label)
    ]
    for item in _decoder().get_alignment().phones():
        phone = _placed(stretch, item.start, item.start + item.duration, item.name)
        is_speech = phone.label != "SIL" and not phone.label.startswith("+")
        if is_speech and not any(start_s < (phone.start_s + phone.end_s) / 2 < end_s for start_s, end_s in doubted):
            phones.intervals.append(phone)
    return True
