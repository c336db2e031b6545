"""What a scan of a corpus finds."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import IO, Any, Literal, NamedTuple

Opener = Callable[[str], IO[bytes]]  # from a path inside the corpus to that file
Kind = Literal["video", "still", "cloud"]


class Problem(NamedTuple):
    path: str
    message: str
    cure: str = ""  # empty where the message already gives it


@dataclass(frozen=True, slots=True)
class Source:
    """A recording, and the files that belong with it. Paths are relative to the corpus."""

    path: str
    kind: Kind
    speaker: str
    label: str = ""  # of the whole file, from its folder or the manifest
    mm_per_px: float | None = None
    annotations: tuple[str, ...] = ()  # label files and transcripts, best first
    entry: str = ""  # its name inside a label file that covers several recordings
    landmarks: tuple[str, ...] = ()  # another tracker's: an OpenFace table, or .pts files
    audio: str = ""
    depth: str = ""
    mask: str = ""

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Source":
        """The inverse of `dataclasses.asdict`, after a trip through JSON."""
        fields: dict[str, Any] = {key: tuple(item) if isinstance(item, list) else item for key, item in stored.items()}
        return cls(**fields)


@dataclass(frozen=True, slots=True)
class Speaker:
    name: str
    sex: str = ""
    age_group: str = ""


@dataclass(frozen=True, slots=True)
class Scan:
    sources: list[Source]
    speakers: dict[str, Speaker]
    problems: list[Problem] = field(default_factory=list)
    truth_tables: list[str] = field(default_factory=list)


class Token(NamedTuple):
    """One vowel as spoken. `vowel` is IPA, and `label` is as the file has it."""

    start_s: float
    end_s: float
    label: str
    vowel: str
    viseme: str

    @property
    def is_whole(self) -> bool:
        """Whether the label is the whole file's, as with a still."""
        return math.isinf(self.end_s)
