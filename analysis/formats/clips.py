"""Write pictures and sound as an MP4 (H.264 and AAC) that any browser or player opens."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from analysis.arrays import Image
from analysis.errors import InputError

SOUND_RATE_HZ = 24_000  # holds all of speech
TICK = Fraction(1, 90_000)  # MPEG's clock, in which the usual frame periods are whole numbers
# Frequent key frames and no B-frames make stepping backward quick.
_VIDEO_OPTIONS = {"preset": "superfast", "tune": "zerolatency", "crf": "23", "g": "15"}


def write_clip(path: Path, frames: Iterable[tuple[float, Image]], sound: Iterable[NDArray[np.int16]] = ()) -> None:
    """`frames` are times from 0 with RGB pictures of one even size. `sound` is mono, and is cut where they end."""
    frames, sound = iter(frames), iter(sound)
    first, first_block = next(frames, None), next(sound, None)
    if first is None:
        raise InputError("The video has no frames there.")
    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as container:
        video = container.add_stream("libx264", rate=25, options=dict(_VIDEO_OPTIONS))
        video.height, video.width = first[1].shape[:2]
        video.pix_fmt = "yuv420p"
        video.codec_context.time_base, video.codec_context.thread_count = TICK, 1
        video.codec_context.colorspace = 6  # BT.601, by which FFmpeg converts RGB
        track = None if first_block is None else _SoundTrack(container, chain([first_block], sound))
        for time_s, rgb in chain([first], frames):
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            frame.pts, frame.time_base = round(time_s / TICK), TICK
            container.mux(video.encode(frame))
            if track:
                track.write_until(time_s)
        container.mux(video.encode(None))
        if track:
            container.mux(track.stream.encode(None))


class _SoundTrack:
    def __init__(self, container: OutputContainer, blocks: Iterator[NDArray[np.int16]]) -> None:
        self.container, self.blocks, self.written = container, blocks, 0
        self.stream = container.add_stream("aac", rate=SOUND_RATE_HZ, layout="mono", options={"aac_coder": "fast"})
        self.stream.bit_rate = 64_000

    def write_until(self, time_s: float) -> None:
        while self.written <= time_s * SOUND_RATE_HZ and (block := next(self.blocks, None)) is not None:
            if len(block):
                frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(block[np.newaxis]), "s16", "mono")
                frame.sample_rate, frame.pts, frame.time_base = SOUND_RATE_HZ, self.written, Fraction(1, SOUND_RATE_HZ)
                self.container.mux(self.stream.encode(frame))
                self.written += len(block)
