"""Open a video or a still as a series of upright, square-pixel pictures."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import BinaryIO, Literal, Self, get_args

from analysis.errors import InputError
from analysis.formats.geometry import Geometry
from analysis.formats.planes import StoredPicture

STILL_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".ppm", ".pgm"})
VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".3gp", ".mkv", ".webm", ".avi", ".mpg", ".mpeg", ".vob", ".mod", ".ts", ".mts", ".m2ts"}
    | {".dv", ".mxf", ".wmv", ".asf", ".flv", ".ogv", ".y4m"}
)
MEDIA_SUFFIXES = STILL_SUFFIXES | VIDEO_SUFFIXES

FieldOrder = Literal["progressive", "top", "bottom"]
FIELD_ORDERS: tuple[FieldOrder, ...] = get_args(FieldOrder)


class Media(ABC):
    """An open video or still. Each iteration starts from the first picture; run one at a time."""

    is_still: bool
    geometry: Geometry
    interlaced: bool = False
    duration_s: float | None = None  # as the file declares it
    rate_hz: float | None = None  # nominal pictures a second, counting fields
    warning: str | None = None  # one line, set when an iteration ends, if pictures were lost

    @property
    def width(self) -> int:
        return self.geometry.size[0]

    @property
    def height(self) -> int:
        return self.geometry.size[1]

    @abstractmethod
    def __iter__(self) -> Iterator[StoredPicture]: ...

    @abstractmethod
    def picture_at(self, time_s: float) -> StoredPicture:
        """The picture nearest in time, found by seeking. Its `stored_frame` is estimated from the nominal rate."""

    @abstractmethod
    def pictures_from(self, time_s: float) -> Iterator[StoredPicture]:
        """The pictures at or after `time_s`, found likewise."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def is_media(path: str | PathLike[str]) -> bool:
    """Whether the name is that of a video or still. Hidden files, such as macOS's `._clip.mp4`, are not."""
    path = Path(path)
    return path.suffix.lower() in MEDIA_SUFFIXES and not path.name.startswith(".")


def is_still(path: str | PathLike[str]) -> bool:
    return Path(path).suffix.lower() in STILL_SUFFIXES


def open_media(
    path: str | PathLike[str],
    *,
    field_order: FieldOrder | None = None,
    pixel_aspect: float | None = None,
    threads: int = 1,
) -> Media:
    """Open a file, as a still if its suffix says so and otherwise as a video. Use the result in a `with` block.

    `field_order` (which field comes first) and `pixel_aspect` (a pixel's width over its height) override what the
    file says. More `threads` decode a large video sooner, for a little more CPU time.

    Raises InputError, whose message leaves the file's name to the caller.
    """
    if field_order is not None and field_order not in FIELD_ORDERS:
        raise InputError(f"unknown field order {field_order!r}; use one of {', '.join(FIELD_ORDERS)}")
    file = open_file(Path(path))
    if is_still(path):
        from analysis.formats.stills import Still

        with file:
            return Still(file, pixel_aspect)
    from analysis.formats.video import Video

    try:
        return Video(file, field_order, pixel_aspect, threads)
    except BaseException:
        file.close()
        raise


def open_file(path: Path) -> BinaryIO:
    """A regular, non-empty file, or InputError."""
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise InputError("not a file")
        if size == 0:
            raise InputError("the file is empty")
        return path.open("rb")
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
