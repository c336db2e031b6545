"""Decode a video into pictures with true times: one a frame, or one a field when it is interlaced."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, dropwhile, pairwise
from math import inf, isfinite
from operator import attrgetter
from typing import Any, BinaryIO

import av

from analysis.errors import InputError
from analysis.formats.containers import Losses, declared_end_s, open_container, video_stream
from analysis.formats.geometry import MAX_PIXELS, Geometry, Orientation, too_large
from analysis.formats.media import FieldOrder, Media
from analysis.formats.planes import StoredPicture

_FALLBACK_RATE_HZ = 25.0  # FFmpeg's own choice for a stream that has no times
# The parity of the field shown first, by AVFieldOrder. Writers and FFmpeg's decoders take TB as top first.
_FIRST_FIELDS = {2: 0, 3: 1, 4: 0, 5: 1}
# A clock that falls back further than this was reset, as where recordings were joined; less is jitter.
_CLOCK_RESET_S = 0.5
_LEAST_STEP_S = 0.001
# MPEG streams have no index, so a seek can land after the key frame that is needed: try earlier points in turn.
_SEEK_LEADS_S = (0.0, 1.0, 4.0, 16.0)
_SAME_SHAPE = 0.02  # frames whose proportions differ by less show the same view at another resolution

TimedFrame = tuple[float, av.VideoFrame]


class Video(Media):
    """See `Media`. Holds at most two decoded frames, whatever the video's length."""

    is_still = False

    def __init__(
        self, file: BinaryIO, field_order: FieldOrder | None, pixel_aspect: float | None, threads: int
    ) -> None:
        self._file, self._field_order, self._threads = file, field_order, threads
        self._flagged_first_field: int | None = None
        self._open()
        try:
            frames = self._decode()
            first = next(frames, None)
            if first is None:
                raise InputError("no frame could be decoded: the video is damaged, or its frames are too large")
            self._describe(first, pixel_aspect)
        except BaseException:
            self._container.close()
            raise
        self._unread: Iterator[av.VideoFrame] | None = chain([first], frames)

    def __iter__(self) -> Iterator[StoredPicture]:
        frames, self._unread = self._unread, None
        if frames is None:
            self._container.close()
            self._open()
            frames = self._decode()
        read_s = 0.0
        for picture in self._pictures(self._timed(frames), 0):
            read_s = picture.time_s
            yield picture
        self.warning = self._losses.warning(read_s + self._period_s / (1 + self.interlaced), self.duration_s)

    def picture_at(self, time_s: float) -> StoredPicture:
        pictures = self._pictures_from_before(time_s)
        nearest = next(pictures)
        for picture in pictures:
            if picture.time_s - time_s >= time_s - nearest.time_s:
                break
            nearest = picture
        return nearest

    def pictures_from(self, time_s: float) -> Iterator[StoredPicture]:
        return dropwhile(
            lambda picture: picture.time_s < time_s - _LEAST_STEP_S / 2, self._pictures_from_before(time_s)
        )

    def close(self) -> None:
        self._unread = None
        self._container.close()
        self._file.close()

    def _open(self) -> None:
        self._container = open_container(self._file)
        try:
            self._stream = video_stream(self._container)
            context = self._stream.codec_context
            if context.width * context.height > MAX_PIXELS:
                raise too_large()
        except InputError:
            self._container.close()
            raise
        context.thread_count, context.thread_type = self._threads, "AUTO"
        self._losses = Losses(self._file, self._container, self._stream)

    def _describe(self, first: av.VideoFrame, pixel_aspect: float | None) -> None:
        stream = self._stream
        if pixel_aspect is None:
            pixel_aspect = float(stream.sample_aspect_ratio or 1)
        self.geometry = Geometry(first.width, first.height, pixel_aspect, _orientation(first))
        self._declared_first_field = _FIRST_FIELDS.get(stream.codec_context.field_order)
        self.interlaced = self._first_field(first) is not None
        self._tick = (stream.time_base or av.time_base).as_integer_ratio()
        # AVI stores only the times at which frames come out of the decoder; FFmpeg's guesses at others are jumbled.
        self._ticks_of = attrgetter("dts" if self._container.format.name == "avi" else "best_effort_timestamp")
        self._origin_ticks: int | None = self._ticks_of(first)
        guessed_hz = float(stream.guessed_rate or inf)  # from uneven times, FFmpeg guesses the clock's own rate
        self._period_s = 1 / float(
            stream.average_rate or (guessed_hz if guessed_hz < 1 / _LEAST_STEP_S else _FALLBACK_RATE_HZ)
        )
        self.rate_hz = (1 + self.interlaced) / self._period_s
        end_s = declared_end_s(self._container, stream)
        origin_s = self._seconds(self._origin_ticks or 0)
        self.duration_s = end_s - origin_s if end_s and end_s > origin_s else None

    def _seconds(self, ticks: int) -> float:
        return ticks * self._tick[0] / self._tick[1]

    def _decode(self) -> Iterator[av.VideoFrame]:
        """Sound frames from here to the end. A frame that the decoder had to patch up is left out."""
        losses, context = self._losses, self._stream.codec_context
        for packet in chain(self._packets(), [None]):
            try:
                frames = context.decode(packet)
            except av.FFmpegError:
                losses.lose_frame()
                continue
            for frame in frames:
                if frame.is_corrupt:
                    losses.lose_frame()
                    continue
                if packet is not None:  # frames flushed at the end say nothing about the last packet
                    losses.ends_damaged = False
                yield frame

    def _packets(self) -> Iterator["av.Packet[Any]"]:
        index = self._stream.index
        # Where only the whole file's length is declared, a longer sound track must not pass for lost video.
        streams = [self._stream] if self._stream.duration else list(self._container.streams)
        try:
            for packet in self._container.demux(streams):
                if packet.size:
                    self._losses.see(packet)
                    if packet.stream_index == index:
                        yield packet
        except (av.FFmpegError, OSError):
            self._losses.lose_frame()

    def _timed(self, frames: Iterator[av.VideoFrame]) -> Iterator[TimedFrame]:
        """Frames with strictly rising times."""
        previous_s, offset_s = -inf, 0.0
        for frame in frames:
            ticks = self._ticks_of(frame)
            if ticks is None or self._origin_ticks is None:
                time_s = max(0.0, previous_s + self._period_s)
            else:
                time_s = self._seconds(ticks - self._origin_ticks) + offset_s
            if time_s < previous_s - _CLOCK_RESET_S:
                offset_s += previous_s + self._period_s - time_s
                time_s = previous_s + self._period_s
            previous_s = time_s if time_s > previous_s else previous_s + _LEAST_STEP_S
            yield previous_s, frame

    def _pictures(self, frames: Iterator[TimedFrame], first_index: int) -> Iterator[StoredPicture]:
        geometry, previous_s = self.geometry, -inf
        for index, (this, following) in enumerate(pairwise(chain(frames, [None])), first_index):
            assert this is not None
            time_s, frame = this
            geometry = _geometry_for(frame, geometry)
            field = self._first_field(frame)
            yield StoredPicture(frame, geometry, time_s, index, field)
            if field is not None:
                # The shorter gap to a neighbour is the frame's own length, even beside a dropped frame.
                period_s = min(time_s - previous_s, following[0] - time_s if following else inf)
                second_s = time_s + (period_s if period_s < inf else self._period_s) / 2
                yield StoredPicture(frame, geometry, second_s, index, 1 - field, is_second_field=True)
            previous_s = time_s

    def _first_field(self, frame: av.VideoFrame) -> int | None:
        if self._field_order is not None:
            return {"top": 0, "bottom": 1}.get(self._field_order)
        if not frame.interlaced_frame:
            return self._declared_first_field
        if self._flagged_first_field is None:
            self._flagged_first_field = _flagged_first_field(frame, self._declared_first_field or 0)
        return self._flagged_first_field

    def _pictures_from_before(self, time_s: float) -> Iterator[StoredPicture]:
        """Pictures from a key frame at or before `time_s`, or failing that from the start."""
        if not isfinite(time_s):
            raise InputError("the time must be a number of seconds")
        for lead_s in _SEEK_LEADS_S:
            if time_s <= lead_s or self._origin_ticks is None:
                break
            self._unread = None
            with suppress(av.FFmpegError, OverflowError, StopIteration):
                ticks = self._origin_ticks + round((time_s - lead_s) / self._seconds(1))
                self._container.seek(ticks, stream=self._stream)
                frames = self._timed(self._decode())
                first = next(frames)
                if first[0] <= time_s and first[1].key_frame:
                    return self._pictures(chain([first], frames), round(first[0] / self._period_s))
        return iter(self)


def _geometry_for(frame: av.VideoFrame, previous: Geometry) -> Geometry:
    """A browser lowers the resolution in mid-recording; such frames keep the size of those before."""
    stretch = frame.width * previous.stored_height / (frame.height * previous.stored_width)
    if abs(stretch - 1) < _SAME_SHAPE:
        return previous
    return Geometry(frame.width, frame.height, previous.pixel_aspect, previous.orientation)


def _orientation(frame: av.VideoFrame) -> Orientation:
    """From the display matrix, which shows (x, y) at (ax + cy, bx + dy). Its angle alone would miss a mirror."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return Orientation()
    a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix))
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


def _flagged_first_field(frame: av.VideoFrame, default: int) -> int:
    """PyAV hides a frame's top-field-first flag, so see which row FFmpeg's field splitter starts from."""
    graph = av.filter.Graph()
    try:
        source = graph.add(
            "buffer", video_size=f"{frame.width}x{frame.height}", pix_fmt=frame.format.name, time_base="1"
        )
        graph.link_nodes(source, graph.add("separatefields"), graph.add("buffersink")).configure()
        graph.vpush(frame)
        return int(graph.vpull().planes[0].buffer_ptr != frame.planes[0].buffer_ptr)
    except av.FFmpegError:
        return default
