"""Animate the synthetic talker from a script of labelled shapes, and save it as a recording."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import sqrt
from pathlib import Path
from typing import NamedTuple

from analysis.arrays import Image
from analysis.errors import InputError
from analysis.formats.annotations import Interval, Tier, format_textgrid
from analysis.synthetic.looks import Look, Shape, View
from analysis.synthetic.talker import Frame, render

TRANSITION_S = 0.12  # about what lips take between two sounds
_CODECS = {".mp4": ("libx264", {"crf": "14", "preset": "veryfast"}), ".y4m": ("rawvideo", {})}


class Segment(NamedTuple):
    """A shape held for a while. A pause has an empty label."""

    label: str
    shape: Shape
    duration_s: float


def mix(first: Shape, second: Shape, share: float) -> Shape:
    """The shape `share` of the way from one to the other."""
    if not 0 < share < 1 or first == second:
        return second if share >= 1 else first

    def between(start: float, end: float, share: float = share) -> float:
        return start + (end - start) * share

    # Lips part in the middle and peel outwards, so width comes sooner than height, and goes later.
    width_share = share if first.is_open == second.is_open else sqrt(share) if second.is_open else 1 - sqrt(1 - share)
    return replace(
        first if share < 0.5 else second,
        a_mm=between(first.a_mm * first.is_open, second.a_mm * second.is_open, width_share),
        b_mm=between(first.b_mm * first.is_open, second.b_mm * second.is_open),
        rounding=between(first.roundness, second.roundness),
        teeth=between(first.teeth, second.teeth),
        tongue=between(first.tongue, second.tongue),
    )


def shape_at(script: Sequence[Segment], time_s: float) -> Shape:
    """Each change of shape is eased over TRANSITION_S around its boundary, or faster between short segments."""
    ends_s = list(accumulate(segment.duration_s for segment in script))
    index = min(bisect_right(ends_s, time_s), len(script) - 1)
    before = index - (time_s < ends_s[index] - script[index].duration_s / 2)
    if not 0 <= before < len(script) - 1:
        return script[index].shape
    first, second = script[before], script[before + 1]
    span_s = max(1e-6, min(TRANSITION_S, first.duration_s, second.duration_s))
    share = min(1.0, max(0.0, (time_s - ends_s[before]) / span_s + 0.5))
    return mix(first.shape, second.shape, share * share * (3 - 2 * share))


def play(
    script: Sequence[Segment], look: Look | None = None, view: View | None = None, *, rate: int = 30
) -> Iterator[Frame]:
    """Frame i shows time `i / rate`."""
    for index in range(round(sum(segment.duration_s for segment in script) * rate)):
        yield render(shape_at(script, index / rate), look, view, seed=index)


def write_video(path: Path, frames: Iterable[Image], *, rate: int = 30) -> Path:
    """Save RGB frames of even width and height as .mp4 (H.264) or .y4m (which Chromium can play as a camera)."""
    import av

    if path.suffix not in _CODECS:
        raise InputError(f"{path.name}: a synthetic video is saved as {' or '.join(_CODECS)}")
    codec, options = _CODECS[path.suffix]
    with av.open(str(path), "w") as container:
        container.metadata["comment"] = "Synthetic talker drawn by lipweb; not a real person."
        stream = container.add_stream(codec, rate=rate, options=dict(options))
        assert isinstance(stream, av.VideoStream)
        for index, rgb in enumerate(frames):
            if index == 0:
                stream.height, stream.width = rgb.shape[:2]
            frame = av.VideoFrame.from_ndarray(rgb, format="rgb24")
            frame.pts, frame.time_base = index, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def write_recording(
    path: Path, script: Sequence[Segment], look: Look | None = None, view: View | None = None, *, rate: int = 30
) -> Path:
    """Save the script as a video, with its labels beside it in the `phones` tier of a TextGrid."""
    write_video(path, (frame.rgb for frame in play(script, look, view, rate=rate)), rate=rate)
    times_s = [round(time_s, 6) for time_s in accumulate((segment.duration_s for segment in script), initial=0.0)]
    intervals = [Interval(times_s[index], times_s[index + 1], segment.label) for index, segment in enumerate(script)]
    path.with_suffix(".TextGrid").write_text(format_textgrid([Tier("phones", intervals)]), encoding="utf-8")
    return path
