"""White noise at a momentary signal-to-noise ratio, after Czap. Even noise would mask consonants most."""

import numpy as np
from numpy.typing import NDArray

from analysis.arrays import Floats

BLOCK_S = 0.005
CONSONANT_SNR_DB, VOWEL_SNR_DB = -6, -18  # the paper's
FADE_S = 0.01  # so that a cut does not click
PLAYED_RMS, PLAYED_PEAK = 0.06, 0.9  # of full scale


def momentary_noise(speech: Floats, rate_hz: int, snr_db: float, chance: np.random.Generator) -> Floats:
    """The noise to add. In each 5 ms its power is exactly `snr_db` below the speech's, so silence stays silent."""
    length = round(BLOCK_S * rate_hz)
    block = np.arange(len(speech)) // length
    noise = chance.standard_normal(len(speech))
    gains = np.sqrt(np.bincount(block, speech**2) / np.bincount(block, noise**2)) * 10 ** (-snr_db / 20)
    return np.asarray(noise * gains[block])


def for_playing(speech: Floats, rate_hz: int, snr_db: float | None, chance: np.random.Generator) -> NDArray[np.int16]:
    """Faded at both ends, in noise unless `snr_db` is None, and as loud as every other item. Nothing is clipped."""
    if not np.any(speech):
        return np.zeros(len(speech), np.int16)
    from_ends = np.minimum(np.arange(len(speech)), np.arange(len(speech))[::-1])
    sound = (speech - speech.mean()) * np.minimum(from_ends / (FADE_S * rate_hz), 1)
    if snr_db is not None:
        sound = sound + momentary_noise(sound, rate_hz, snr_db, chance)
    gain = min(PLAYED_RMS / max(sound.std(), 1e-9), PLAYED_PEAK / max(abs(sound).max(), 1e-9))
    return np.asarray(np.rint(sound * gain * np.iinfo(np.int16).max), np.int16)
