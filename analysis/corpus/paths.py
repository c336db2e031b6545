"""What a path says: the kind of file, the speaker, and the recording that it belongs with."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from analysis.corpus.records import Kind
from analysis.formats.media import STILL_SUFFIXES, VIDEO_SUFFIXES

MEDIA_KINDS: dict[str, Kind] = {
    **dict.fromkeys(VIDEO_SUFFIXES, "video"),
    **dict.fromkeys(STILL_SUFFIXES, "still"),
    **dict.fromkeys((".ply", ".pcd"), "cloud"),
}
AUDIO_SUFFIXES = frozenset({".wav", ".flac", ".mp3", ".m4a", ".ogg", ".aif", ".aiff"})
UNNAMED_SPEAKER = "unnamed"

_LITTER = frozenset({"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r", "@eadir"})
# Folders that sort files by kind, and so differ between a recording and its companions.
_KIND_FOLDER = re.compile(
    r"(videos?|movies?|clips?|media|recordings?|images?|imgs?|photos?|pictures?|stills?|frames?|colou?r|rgb|depths?"
    r"|(point.?)?clouds?|masks?|audio|sounds?|wavs?|mp4|mpg|mov|avi|labs?|labels?|annot(ation)?s?|align(s|ed|ments?)?"
    r"|textgrids?|praat|elan|eaf|txt|texts?|transcript(ion)?s?|phones?|landmarks?|openface|processed|pts|data|corpus)"
)
# Folders that split one speaker's files.
_PART_FOLDER = re.compile(
    r"(session|sess|take|day|rep|repetition|block|part|list|set|trial|cam|camera)[-_ ]?\d*|\d{4}-\d\d-\d\d"
    r"|train(ing)?|test(ing)?|dev|val(idation)?|front(al)?|side|words?|phrases?|sentences?|vowels?|raw"
)
_SPEAKER_FOLDER = re.compile(r"(s|sp|spk|speaker|subj|subject|p|participant|talker|locuteur|f|m)[-_ ]?\d+")
# What tools add to a recording's name: SPPAS's "-palign", "clip.mp4.txt", "clip_mask.png".
_ROLE_ENDING = re.compile(
    r"[-_. ](palign|merge|phon(e|es|emes)?|words?|labels?|align(ed|ment)?|transcript(ion)?|annotations?|landmarks?"
    rf"|openface|of_details|mask|audio|{'|'.join(suffix[1:] for suffix in MEDIA_KINDS)})$"
)
_STREAM_WORD = re.compile(r"(?<![a-z])(depth|colou?r|rgb)(?![a-z])")


class Name(NamedTuple):
    """A path in one letter case and one Unicode form."""

    folders: tuple[str, ...]
    stem: str
    suffix: str

    @property
    def place(self) -> tuple[str, ...]:
        """The folders that a recording shares with its companions."""
        return tuple(folder for folder in self.folders if not _KIND_FOLDER.fullmatch(folder))


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold()


@lru_cache(maxsize=1024)
def name_of(path: str) -> Name:
    *folders, file = [part for part in folded(path).replace("\\", "/").split("/") if part not in ("", ".")] or [""]
    stem, dot, ending = file.rpartition(".")
    return Name(tuple(folders), stem, dot + ending) if stem else Name(tuple(folders), file, "")


def is_ignored(path: str) -> bool:
    """Hidden files, and what file managers and editors leave behind."""
    return any(part.casefold() in _LITTER or part.startswith((".", "~$")) for part in path.split("/"))


def list_folder(root: Path) -> list[str]:
    """The paths under `root`, as `scan_corpus` takes them."""
    paths = (path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    return sorted(path for path in paths if not is_ignored(path))


def is_mask(name: Name) -> bool:
    return name.suffix == ".png" and bool({"mask", "masks"} & {*name.folders[-2:], re.split("[-_. ]", name.stem)[-1]})


def is_depth(name: Name) -> bool:
    words = _STREAM_WORD.findall(name.stem) or name.folders[-1:]
    return name.suffix in (".png", ".tif", ".tiff", ".pgm") and bool({"depth", "depths"} & {*words})


def speaker_of(folders: list[str]) -> str:
    """The innermost folder named like a speaker ("s1", "F03"), else the innermost that sorts nothing else."""
    inward = [folder for folder in reversed(folders) if not _KIND_FOLDER.fullmatch(folded(folder))]
    named = [folder for folder in inward if _SPEAKER_FOLDER.fullmatch(folded(folder))]
    others = [folder for folder in inward if not _PART_FOLDER.fullmatch(folded(folder))]
    return unicodedata.normalize("NFC", next(iter(named + others), UNNAMED_SPEAKER))


class MediaIndex:
    """Finds the recordings that another file is named after."""

    def __init__(self, speakers: dict[str, str]) -> None:
        """`speakers` gives each recording's speaker by its path."""
        self._speakers = {folded(speaker) for speaker in speakers.values()}
        self._by_stem: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
        for path in speakers:
            name = name_of(path)
            self._by_stem[_without_stream(name.stem)][name.place].append(path)

    def find(self, name: Name) -> list[list[str]]:
        """The best matches, grouped by folder. Several groups mean that the name is ambiguous."""
        stem = _without_stream(name.stem)
        places = self._by_stem.get(stem) or self._by_stem.get(_ROLE_ENDING.sub("", stem), {})
        if name.place in places:
            return [places[name.place]]
        # Many corpora give every speaker the same file names, so a speaker's file never goes to another's recording.
        own = next((part for part in reversed(name.place) if self._is_speaker(part)), None)
        fitting = [
            place for place in places if own is None or own in place or not any(map(self._is_speaker, place[-1:]))
        ]
        return [places[place] for place in _nearest(name.place, fitting)]

    def _is_speaker(self, folder: str) -> bool:
        return folder in self._speakers or bool(_SPEAKER_FOLDER.fullmatch(folder))

    def find_written(self, written: str, *, beside: str) -> list[list[str]]:
        """Likewise for a name written in the file `beside`, with or without its folders and extension."""
        name = name_of(written)
        if name.suffix not in MEDIA_KINDS:
            name = name._replace(stem=name.stem + name.suffix, suffix="")
        local = name._replace(folders=name_of(beside).folders + name.folders)
        groups = (
            self.find(local) if self._by_stem.get(_without_stream(name.stem), {}).get(local.place) else self.find(name)
        )
        return [[path for path in group if name_of(path).suffix == name.suffix] or group for group in groups]


def _without_stream(stem: str) -> str:
    """The same for "color_001" and "depth_001", and for "001" and "001_depth"."""
    return _STREAM_WORD.sub("", stem).strip("-_. ") or "_"


def _nearest(place: tuple[str, ...], others: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    shared = {other: len({*place} & {*other}) for other in others}
    most = max(shared.values(), default=0)
    return [other for other, count in shared.items() if count == most]
