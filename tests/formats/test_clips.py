import numpy as np
import pytest

from analysis.formats.clips import SOUND_RATE_HZ, write_clip
from analysis.formats.media import open_media
from analysis.formats.sound import sound_blocks


def test_a_clip_keeps_uneven_times_and_its_sound_in_step(tmp_path):
    times_s = [0, 0.04, 0.05, 0.3, 1.0, 2.0, 3.0]
    sound = np.zeros(3 * SOUND_RATE_HZ, np.int16)
    sound[2 * SOUND_RATE_HZ :] = 9000 * np.sin(np.arange(SOUND_RATE_HZ) / 5)
    frames = [(time_s, np.full((32, 32, 3), 30 * index, np.uint8)) for index, time_s in enumerate(times_s)]
    write_clip(tmp_path / "a.mp4", frames, np.split(sound, 30))
    with open_media(tmp_path / "a.mp4") as media:
        seen = np.array([(picture.time_s, picture.rgb().mean()) for picture in media])
    assert seen[:, 0] == pytest.approx(times_s, abs=1e-4)
    assert seen[:, 1] == pytest.approx(30 * np.arange(7), abs=3)
    for start_s in (0, 1.5):
        heard = np.concatenate(list(sound_blocks(tmp_path / "a.mp4", 16_000, start_s=start_s)))
        assert start_s + np.argmax(heard > 4000) / 16_000 == pytest.approx(2, abs=0.005)
