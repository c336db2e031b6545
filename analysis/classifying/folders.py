"""The recordings of a folder as clips. Each is observed once, and then read from a cache."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from analysis.classifying.classifier import Progress, ignore
from analysis.classifying.processes import in_processes
from analysis.classifying.samples import OBSERVATION_VERSION, Clip, load_observation, save_observation
from analysis.corpus.labelling import LabelReader, Labels, LabelSettings
from analysis.corpus.records import Problem, Source, Token
from analysis.corpus.scanning import scan_corpus
from analysis.errors import InputError
from analysis.formats.media import open_file
from analysis.pipeline import METHOD_VERSION

MOST_NAMED = 5


@dataclass(frozen=True)
class Item:
    """One recording of a folder, and its vowels."""

    root: Path
    source: Source
    tokens: Sequence[Token]

    def clip(self, tokens: Sequence[Token], method: str = "default") -> Clip:
        """Observes the recording now."""
        from analysis.classifying.observing import observe, observe_cloud
        from analysis.pipeline.fitting import Recording, fitted_method

        path, depth = self.root / self.source.path, self.root / self.source.depth if self.source.depth else None
        if self.source.kind == "cloud":
            arrays = observe_cloud(path, tokens)
        else:
            arrays = observe(Recording(path), tokens, fitted_method(method, Recording(path)), depth=depth)
        return Clip(self.source.path, _digest(path), self.source.speaker, tokens, arrays)


class Folder:
    """A corpus on disk. Unless `deep`, the folders inside it are left out."""

    def __init__(self, root: Path, language: str, settings: LabelSettings | None = None, *, deep: bool = True) -> None:
        if not root.is_dir():
            raise InputError(f"{root} is not a folder")
        self.root = root
        paths = (path.relative_to(root).as_posix() for path in _files(root, deep))
        self.scan = scan_corpus(paths, self._open, language=language)
        self._reader = LabelReader(self._open, language, settings)

    def item(self, source: Source, *, with_labels: bool = True) -> tuple[Item, list[Problem]]:
        """English words without phones are aligned with the recording's sound."""
        labels = self._reader.read(source) if with_labels else Labels()
        if labels.words:
            from analysis.corpus.alignment import align

            try:
                tiers, _ = align(self.root / (source.audio or source.path), labels.words)
                labels = self._reader.read(source, aligned=tiers)
            except InputError as error:
                labels.problems.append(Problem(source.path, str(error)))
        if labels.unmapped:
            names = ", ".join(sorted(labels.unmapped)[:MOST_NAMED])
            labels.problems.append(Problem(source.path, f"These labels are no sounds of the language: {names}."))
        return Item(self.root, source, labels.tokens), labels.problems

    def clips(
        self, sources: Sequence[Source], cache: Path | None, *, jobs: int = 1, on_progress: Progress = ignore
    ) -> tuple[list[Clip], list[Problem]]:
        """Those of `sources` that have vowels, and all that could not be used. `on_progress` gets the number done."""
        read = [self.item(source) for source in sources]
        items, problems = [item for item, _ in read if item.tokens], [one for _, some in read for one in some]
        clips = []
        for done, outcome in enumerate(_observed(items, cache, jobs), 1):
            if isinstance(outcome, Problem):
                problems.append(outcome)
            else:
                clips.append(outcome)
            on_progress(done * len(sources) / len(items))
        return clips, problems

    def _open(self, path: str) -> IO[bytes]:
        return (self.root / path).open("rb")


def _files(folder: Path, deep: bool, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Follows links, since a subset of a large corpus is often made of them, but not round in a circle."""
    if (real := folder.resolve()) in above:
        return
    try:
        for path in folder.iterdir():
            if not path.is_dir():
                yield path
            elif deep and not path.name.startswith("."):
                yield from _files(path, deep, above | {real})
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}") from error


def _digest(path: Path) -> str:
    with open_file(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload,no-any-return]


def _place(item: Item, key: str, cache: Path) -> Path:
    """Where the observation is kept. It goes by contents and times, never by a name or a label."""
    depth = item.source.depth and _digest(item.root / item.source.depth)
    decisive = [key, depth, [token[:2] for token in item.tokens], METHOD_VERSION, OBSERVATION_VERSION]
    return cache / f"{hashlib.sha256(json.dumps(decisive).encode()).hexdigest()[:32]}.npz"


def _cached(item: Item, cache: Path) -> Clip | None:
    with suppress(InputError):
        key = _digest(item.root / item.source.path)
        return Clip(item.source.path, key, item.source.speaker, item.tokens, load_observation(_place(item, key, cache)))
    return None


def _fresh(item: Item, cache: Path | None) -> Clip | Problem:
    try:
        clip = item.clip(item.tokens)
    except InputError as error:
        return Problem(item.source.path, str(error))
    if cache:
        with suppress(OSError):  # a full disk only makes the next run slow
            cache.mkdir(exist_ok=True)
            save_observation(_place(item, clip.key, cache), clip.arrays)
    return clip


def _observed(items: list[Item], cache: Path | None, jobs: int) -> Iterator[Clip | Problem]:
    known = [_cached(item, cache) if cache else None for item in items]
    missing = [item for item, found in zip(items, known, strict=True) if found is None]
    with closing(in_processes(partial(_fresh, cache=cache), missing, jobs)) as made:
        yield from (found or next(made) for found in known)
