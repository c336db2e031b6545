"""A clip, cropped and encoded beforehand so that the simulated learners take little of the machine."""

from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from analysis.arrays import Image
from analysis.formats.media import open_media
from analysis.formats.pictures import ArrayPicture, Region
from analysis.pipeline import Pipeline
from analysis.pipeline.search import SEARCH_PX
from analysis.synthetic import OPEN, REST, Segment, View, play
from analysis.tracking.views import whole_frame
from lipweb.practice.frames import CROP, HEADER, VERSION
from tests.practice.crops import FACE_QUALITY, Encoder, jpeg

FPS = 30
MOST_FRAMES = 150
SCRIPT = [Segment("", REST, 3), Segment("ɑ", OPEN, 1.6)]
WEBCAM = View(width=1280, height=720, px_per_mm=2.2, noise=3)  # the size that the page asks for


def clip_parser(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("--clip", type=Path, help="a video of one face (default: the synthetic talker at 720p)")
    return parser


def pictures(clip: Path | None) -> Iterator[Image]:
    """A loop. A real clip runs forwards and then backwards, so that the face never jumps."""
    if clip is None:
        yield from (frame.rgb for frame in play(SCRIPT, view=WEBCAM, rate=FPS))
        return
    with open_media(clip) as media:
        frames = [
            picture.patch(Region(0, 0, media.width, media.height)).rgb for picture in islice(media, MOST_FRAMES // 2)
        ]
    yield from frames + frames[::-1]


class Footage:
    def __init__(self, clip: Path | None) -> None:
        self._frames: list[dict[str, tuple[bytes, bytes]]] = []
        pipeline, encoder, face = Pipeline(), Encoder(), None
        for index, rgb in enumerate([*pictures(clip)] * 2):  # the first pass finds the face and settles the quality
            self._height, self._width = rgb.shape[:2]
            whole, wanted = (
                whole_frame(self._width, self._height, SEARCH_PX),
                pipeline.request(self._width, self._height),
            )
            face = wanted.face if wanted.face and wanted.face != whole else face
            regions = {"face": face or whole, "whole": whole}
            frame = {name: _crop(region, jpeg(rgb, region, FACE_QUALITY)) for name, region in regions.items()}
            if wanted.mouth:
                frame["mouth"] = _crop(wanted.mouth, encoder.mouth(rgb, wanted.mouth))
            self._frames.append(frame)
            pipeline.measure(ArrayPicture(rgb, index / FPS))
        del self._frames[: len(self._frames) // 2]

    def crops(self, number: int, wanted: dict[str, Any]) -> bytes:
        """The message that the page would send."""
        frame, nothing = self._frames[number % len(self._frames)], (bytes(CROP.size), b"")
        mouth = frame.get("mouth", nothing) if wanted.get("mouth") else nothing
        face = nothing
        if region := wanted.get("face"):
            face = frame["whole" if region[2:4] == [self._width, self._height] else "face"]
        header = HEADER.pack(VERSION, number, number / FPS, self._width, self._height)
        return b"".join((header, mouth[0], face[0], mouth[1], face[1]))

    def whole(self, number: int, wanted: dict[str, Any]) -> bytes:
        """The baseline's message. Its frames are at most 640 px a side, which favours it."""
        return number.to_bytes(4, "little") + self._frames[number % len(self._frames)]["whole"][1]


def _crop(region: Region, data: bytes) -> tuple[bytes, bytes]:
    return CROP.pack(region.x, region.y, region.scale, len(data)), data
