"""The sound of a video or a sound file, on the clock of the video's frames."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from analysis.errors import InputError
from analysis.formats.containers import open_container
from analysis.formats.media import VIDEO_SUFFIXES

MAX_SOUND_S = 6 * 3600  # 700 MB at 16 kHz
_SOUND_FILES = {"format_whitelist": "wav,flac,mp3,mov,ogg,aiff", "protocol_whitelist": "none"}
_SEEK_LEAD_S = 1.0  # a seek in a stream with no index can land late
_GAP_S = 0.02  # sound that starts later than expected by more than this has a hole before it; less is rounding


def sound_blocks(path: Path, rate_hz: int, *, start_s: float = 0.0) -> Iterator[NDArray[np.int16]]:
    """Mono samples with no gaps, the first `start_s` after the first frame. Nothing if the file has no sound."""
    with path.open("rb") as file, _open(file, path.suffix.lower() in VIDEO_SUFFIXES) as container:
        if not container.streams.audio:
            return
        video = next(iter(container.streams.video), None)
        origin_s = float(video.start_time * video.time_base) if video and video.start_time and video.time_base else 0.0
        origin_s += start_s
        given = 0
        for frame in _frames(container, rate_hz, origin_s - _SEEK_LEAD_S if start_s > _SEEK_LEAD_S else None):
            late = 0 if frame.time is None else round((frame.time - origin_s) * rate_hz) - given
            if given + late > MAX_SOUND_S * rate_hz:
                return
            if given and abs(late) < _GAP_S * rate_hz:
                late = 0
            samples = frame.to_ndarray()[0].astype(np.int16)
            block = np.pad(samples, (late, 0)) if late > 0 else samples[-late:]
            given += len(block)
            yield block


def _frames(container: InputContainer, rate_hz: int, seek_s: float | None) -> Iterator[av.AudioFrame]:
    """A damaged file gives the sound that it has."""
    resampler = av.AudioResampler("s16", "mono", rate_hz)
    stream = container.streams.audio[0]
    with suppress(av.FFmpegError):
        if seek_s is not None:
            container.seek(round(seek_s * av.time_base))
        for packet in container.demux(stream):
            with suppress(av.FFmpegError, ValueError):  # also the torn packet on which a seek lands
                for frame in stream.decode(packet):
                    yield from resampler.resample(frame)


def read_sound(path: Path, rate_hz: int) -> NDArray[np.int16]:
    return np.concatenate([np.zeros(0, np.int16), *sound_blocks(path, rate_hz)])


def _open(file: BinaryIO, is_video: bool) -> InputContainer:
    if is_video:
        return open_container(file)
    try:
        return av.open(file, "r", options=dict(_SOUND_FILES), metadata_errors="replace")
    except av.FFmpegError as error:
        raise InputError("The sound file cannot be read. Save it as WAV.") from error
