"""CPU time to get a mouth's pixels from each frame, beside converting whole frames with PyAV.

python -m benchmarks.video CLIP...
"""

import sys
import time
from collections.abc import Callable

import av
import cv2

from analysis.formats.media import open_media
from analysis.formats.pictures import Region

ROUNDS = 3
MOUTH_PX = 180  # as large a patch as the pipeline asks for


def decode_only(path: str) -> int:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        return sum(1 for _ in container.decode(video=0))


def whole_frames(path: str) -> int:
    with av.open(path) as container:
        container.streams.video[0].codec_context.thread_count = 1
        return sum(frame.to_ndarray(format="rgb24").size > 0 for frame in container.decode(video=0))


def patches(path: str) -> int:
    with open_media(path) as media:
        side = min(media.width, media.height) // 3
        region = Region(side, side, side, side, min(1.0, MOUTH_PX / side))
        return sum(picture.patch(region).rgb.size > 0 for picture in media)


def ms_per_frame(read: Callable[[str], int], path: str) -> float:
    start = time.process_time()
    frames = read(path)
    return (time.process_time() - start) / frames * 1000


def main(paths: list[str]) -> None:
    cv2.setNumThreads(1)
    print(
        "| Frame | Decoding alone, ms | Whole frames, ms | lipweb, ms | lipweb / whole frames |\n|---|--:|--:|--:|--:|"
    )
    for path in paths:
        rounds = [[ms_per_frame(read, path) for read in (decode_only, whole_frames, patches)] for _ in range(ROUNDS)]
        floor, whole, ours = map(min, zip(*rounds, strict=True))
        with open_media(path) as media:
            print(f"| {media.width}x{media.height} | {floor:.2f} | {whole:.2f} | {ours:.2f} | {ours / whole:.2f} |")


if __name__ == "__main__":
    main(sys.argv[1:])
