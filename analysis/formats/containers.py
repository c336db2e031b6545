"""Open a video container safely, and find out whether it ends early."""

import os
from typing import Any, BinaryIO

import av
from av.container import InputContainer
from av.stream import Disposition

from analysis.errors import InputError
from analysis.formats.geometry import MAX_PIXELS

# Containers that hold their own pictures. Playlists (HLS, DASH, concat, SDP) and picture sequences are absent.
_SELF_CONTAINED = "mov,matroska,avi,mpeg,mpegts,mpegvideo,dv,mxf,asf,flv,ogg,yuv4mpegpipe,nut,h264,hevc,ivf,gif"
# With no protocol allowed, FFmpeg can read only the file object that it is handed.
_OPTIONS = {"format_whitelist": _SELF_CONTAINED, "protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)}
# A declared length can overshoot the last frame by a few frames in a sound file.
_END_TOLERANCE_S = 0.13
# More than the framing that may follow the last packet of a stream that has no index.
_FRAMING_BYTES = 64


def open_container(file: BinaryIO) -> InputContainer:
    """Open from the start of `file`. No other file or address is ever opened."""
    file.seek(0)
    try:
        return av.open(file, "r", options=dict(_OPTIONS), metadata_errors="replace")
    except (av.FFmpegError, OSError) as error:
        file.seek(4)
        if file.read(4) == b"ftyp":
            raise InputError("the video has no readable index: it was cut short, or is damaged") from error
        raise InputError("not a video in a known format (playlists and reference files are not followed)") from error


def video_stream(container: InputContainer) -> av.VideoStream:
    """The largest video stream, cover art aside."""
    streams = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError("the file holds no video")
    streams = [stream for stream in streams if stream.codec_context is not None]
    if not streams:
        raise InputError("the video's codec is not supported; convert it to H.264")
    return max(streams, key=lambda stream: stream.codec_context.width * stream.codec_context.height)


def declared_end_s(container: InputContainer, stream: av.VideoStream) -> float | None:
    """When the file says that the video ends, on the stream's own clock."""
    tick_s = float(stream.time_base or 0)
    name = container.format.name
    if name == "avi" and stream.frames:  # FFmpeg scales a short AVI's duration down, but leaves its frame count
        return stream.frames * tick_s
    if stream.duration:
        return ((stream.start_time or 0) + stream.duration) * tick_s
    if not container.duration:
        return None
    # Matroska counts its duration from zero, whenever the first frame comes.
    return (container.duration + (0 if "matroska" in name else container.start_time or 0)) / av.time_base


class Losses:
    """Watches the packets of one pass over a file, and says what was missing."""

    def __init__(self, file: BinaryIO, container: InputContainer, stream: av.VideoStream) -> None:
        self.damaged = 0
        self.ends_damaged = False
        self._declared_end_s = declared_end_s(container, stream)
        self._end_s = 0.0
        self._end_byte = 0
        name = container.format.name
        # Nothing follows the last packet in these.
        streamed = "matroska" in name and self._declared_end_s is None
        self._expected_end_byte = os.fstat(file.fileno()).st_size if streamed or name == "yuv4mpegpipe" else 0

    def see(self, packet: "av.Packet[Any]") -> None:
        ticks = packet.dts if packet.pts is None else packet.pts
        if ticks is not None and (tick := packet.time_base):
            self._end_s = max(self._end_s, (ticks + (packet.duration or 0)) * tick.numerator / tick.denominator)
        if self._expected_end_byte and packet.pos is not None:
            transparency_bytes = sum(data.data_size for data in packet.iter_sidedata())
            self._end_byte = max(self._end_byte, packet.pos + packet.size + transparency_bytes)

    def lose_frame(self) -> None:
        self.damaged += 1
        self.ends_damaged = True

    def warning(self, read_s: float, duration_s: float | None) -> str | None:
        if duration_s and self._declared_end_s and self._end_s < self._declared_end_s - _END_TOLERANCE_S:
            return f"truncated: the video ends after {read_s:.2f} s of {duration_s:.2f} s"
        if self.ends_damaged or self._end_byte < self._expected_end_byte - _FRAMING_BYTES:
            return f"truncated: the video breaks off after {read_s:.2f} s"
        if self.damaged:
            return f"damaged: {self.damaged} of the video's frames could not be decoded"
        return None
