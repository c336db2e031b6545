"""Write the same pictures in the forms that cameras, browsers and editors save them in."""

from fractions import Fraction

import av
import cv2
import numpy as np

LOSSLESS = {"libx264": {"qp": "0", "preset": "ultrafast"}, "libvpx-vp9": {"lossless": "1", "cpu-used": "8"}}
TICKS_PER_S = 90000


def write(
    path,
    frames,
    *,
    rate=25,
    times_s=None,
    codec="libx264",
    pix_fmt="yuv420p",
    options=None,
    container_options=None,
    pixel_aspect=None,
    rotation=0,
    mirrored=False,
    first_field=None,
    colorspace=None,
    full_range=False,
):
    """`frames` are stored as they are; the other arguments say how a player should show them."""
    with av.open(str(path), "w", options=container_options or {}) as container:
        stream = container.add_stream(codec, rate=rate, options=LOSSLESS.get(codec, {}) if options is None else options)
        stream.height, stream.width = frames[0].shape[:2]
        stream.pix_fmt = pix_fmt
        context = stream.codec_context
        context.time_base = Fraction(1, TICKS_PER_S) if times_s is not None else 1 / Fraction(rate)
        if pixel_aspect:
            context.sample_aspect_ratio = pixel_aspect
        if rotation or mirrored:
            stream.set_display_rotation(rotation, hflip=mirrored)
        if colorspace:
            context.colorspace = {"ITU709": 1}[colorspace]
        if full_range:
            context.color_range = 2
        if first_field:
            context.flags |= av.codec.context.Flags.interlaced_dct
            context.field_order = {"top": 2, "bottom": 3}[first_field]
        for index, rgb in enumerate(frames):
            frame = _convert(rgb, pix_fmt, colorspace, full_range, first_field)
            frame.pts = index if times_s is None else round(times_s[index] * TICKS_PER_S)
            frame.time_base = context.time_base
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def _convert(rgb, pix_fmt, colorspace, full_range, first_field):
    frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
    if not first_field:
        colour_range = "JPEG" if full_range else "MPEG"
        return frame.reformat(format=pix_fmt, dst_colorspace=colorspace, dst_color_range=colour_range)
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add("buffer", video_size=f"{frame.width}x{frame.height}", pix_fmt="rgb24", time_base="1"),
        graph.add("setfield", f"{first_field[0]}ff"),
        graph.add("scale", "interl=1"),
        graph.add("format", pix_fmt),
        graph.add("buffersink"),
    ).configure()
    graph.vpush(frame)
    return graph.vpull()


def weave(frames, first_field):
    """Interlace: each pair of pictures becomes one frame."""
    second = int(first_field == "top")
    woven = [frame.copy() for frame in frames[::2]]
    for frame, later in zip(woven, frames[1::2], strict=True):
        frame[second::2] = later[second::2]
    return woven


def resized(frames, width, height):
    shrinking = width <= frames[0].shape[1]
    interpolation = cv2.INTER_AREA if shrinking else cv2.INTER_CUBIC
    return [cv2.resize(frame, (width, height), interpolation=interpolation) for frame in frames]


def cut_short(path, share):
    data = path.read_bytes()
    path.write_bytes(data[: int(len(data) * share)])
    return path
