"""From the paths of a corpus to its recordings. No media file is opened, and a bad file becomes a `Problem`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from analysis.corpus.manifest import COLUMNS, ManifestRow, find_manifest, manifest_rows
from analysis.corpus.paths import (
    AUDIO_SUFFIXES,
    MEDIA_KINDS,
    MediaIndex,
    Name,
    folded,
    is_depth,
    is_ignored,
    is_mask,
    name_of,
    speaker_of,
)
from analysis.corpus.records import Opener, Problem, Scan, Source, Speaker
from analysis.errors import InputError
from analysis.formats.annotations import ANNOTATION_SUFFIXES, MAX_ANNOTATION_BYTES, read_entries
from analysis.formats.tables import find_table
from analysis.formats.text import decode_text
from analysis.phonetics.alphabets import alphabets_for, map_label
from analysis.phonetics.vowels import Vowel

TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
TRUTH_COLUMNS = frozenset({"b_px", "b_mm", "y", "y4", "y_4"})
HEADER_BYTES = 65536  # OpenFace's header takes about 8 KB
LABEL_FOLDER_SHARE = 0.6  # of the folder names at one level that must be vowels; speakers A, B, C, D, E stay speakers
_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|changelog|notes?).*|.*\.(md|pdf|html?|docx?|pfsx|json|xml|hog)")


def scan_corpus(paths: Iterable[str], opener: Opener, *, language: str) -> Scan:
    """`paths` are relative, with forward slashes. `opener` is called only for tables and master label files."""
    return _Scanner(sorted(path for path in paths if not is_ignored(path)), opener, language).scan()


def _is_media(name: Name) -> bool:
    return name.suffix in MEDIA_KINDS and not is_mask(name) and not is_depth(name)


def _is_truth_header(names: list[str]) -> bool:
    """What `lipweb measure` writes has such columns too, beside a status."""
    return bool(TRUTH_COLUMNS & {*names} and {*COLUMNS["file"]} & {*names}) and "status" not in names


def _label_levels(folders: list[list[str]], language: str) -> set[int]:
    """The levels, counted back from the file, whose folders are named after vowels."""
    levels = set()
    for level in (-1, -2):
        names = {parts[level] for parts in folders if len(parts) >= -level}
        if names and sum(_is_vowel(name, language) for name in names) >= LABEL_FOLDER_SHARE * len(names):
            levels.add(level)
    return levels


def _is_vowel(name: str, language: str) -> bool:
    """Digits are vowels in SAMPA, but a folder named 2 is a take or a speaker."""
    return not name.isdigit() and any(
        isinstance(map_label(name, alphabet, language), Vowel) for alphabet in alphabets_for(language)
    )


def _from_folders(paths: list[str], language: str) -> dict[str, Source]:
    folders = {path: path.split("/")[:-1] for path in paths}
    levels = _label_levels([*folders.values()], language)
    sources = {}
    for path, parts in folders.items():
        level = max((level for level in levels if len(parts) >= -level), default=None)
        label = parts.pop(level) if level else ""
        sources[path] = Source(path, MEDIA_KINDS[name_of(path).suffix], speaker_of(parts), label)
    return sources


class _Scanner:
    def __init__(self, paths: list[str], opener: Opener, language: str) -> None:
        self.opener = opener
        self.sources = _from_folders([path for path in paths if _is_media(name_of(path))], language)
        self.companions = [path for path in paths if path not in self.sources]
        self.index = MediaIndex({path: source.speaker for path, source in self.sources.items()})
        self.attached: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self.speaker_rows: list[tuple[str, ManifestRow]] = []
        self.problems: list[Problem] = []
        self.truth_tables: list[str] = []

    def scan(self) -> Scan:
        for path in self.companions:
            try:
                self._place(path, name_of(path))
            except InputError as error:
                self.problems.append(Problem(path, str(error)))
            except OSError as error:
                self.problems.append(Problem(path, f"It cannot be read ({error.strerror}).", "Add the file again."))
        speakers = self._speakers()
        sources = [self._with_companions(source) for source in self.sources.values()]
        return Scan(sources, speakers, self.problems, self.truth_tables)

    def _place(self, path: str, name: Name) -> None:
        if name.suffix in MEDIA_KINDS:
            self._attach(path, "mask" if is_mask(name) else "depth", self.index.find(name))
        elif name.suffix in AUDIO_SUFFIXES:
            self._attach(path, "audio", self.index.find(name))
        elif name.suffix == ".pts":
            self._attach(path, "landmarks", self.index.find(name) or self._video_of_points(name))
        elif name.suffix in ANNOTATION_SUFFIXES:
            self._place_text(path, name)
        elif name.suffix in (".xls", ".xlsx", ".ods", ".numbers"):
            self.problems.append(Problem(path, "Workbooks are not read.", "Save the sheet as CSV, and add that."))
        elif not _PAPERWORK.fullmatch(name.stem + name.suffix):
            cure = "If it is a recording or its labels, save it as MP4, JPEG, PLY or TextGrid."
            self.problems.append(Problem(path, "This kind of file is not read.", cure))

    def _video_of_points(self, name: Name) -> list[list[str]]:
        """One file per frame: "clip_0001.pts", or "0001.pts" in a folder named after the video."""
        numbered = name._replace(stem=re.sub(r"[-_. ]\d+$", "", name.stem))
        place = name.place
        return self.index.find(numbered) or (self.index.find(Name(place[:-1], place[-1], "")) if place else [])

    def _place_text(self, path: str, name: Name) -> None:
        groups = self.index.find(name)
        if name.stem.endswith("_of_details") or (not groups and _PAPERWORK.fullmatch(name.stem)):
            return
        if groups and name.suffix == ".csv" and b"x_48" in self._read(path, HEADER_BYTES).lower().replace(b"\0", b""):
            self._attach(path, "landmarks", groups)
        elif name.suffix == ".mlf" or (not groups and name.suffix in TABLE_SUFFIXES):
            self._place_shared(path, groups)
        else:
            self._attach(path, "annotations", groups)

    def _place_shared(self, path: str, groups: list[list[str]]) -> None:
        """A file that may speak of many recordings: labels, a manifest, or ground truth."""
        data = self._read(path, MAX_ANNOTATION_BYTES + 1)
        try:
            entries = [entry for entry in read_entries(data, path, time_unit="s") if entry]  # any unit gives the names
        except InputError:
            if name_of(path).suffix == ".mlf" or len(data) > MAX_ANNOTATION_BYTES:
                raise
            entries = []
        if entries and not (groups and len(entries) == 1):
            self._attach_entries(path, entries)
        elif groups or not self._read_tables(path, decode_text(data)):
            self._attach(path, "annotations", groups)

    def _attach_entries(self, path: str, entries: list[str]) -> None:
        unmatched = []
        for entry in entries:
            groups = self.index.find_written(entry, beside=path)
            if len(groups) != 1:
                unmatched.append(entry)
                continue
            for media in groups[0]:
                self.attached[media]["annotations"].append(path)
                self.attached[media]["entry"].append(entry)
        self._report_unmatched(path, unmatched)

    def _read_tables(self, path: str, text: str) -> bool:
        is_truth = find_table(text, _is_truth_header)
        if is_truth:
            self.truth_tables.append(path)
        table = find_manifest(text)
        unmatched = []
        for row in manifest_rows(path, table) if table else ():
            if isinstance(row, Problem):
                self.problems.append(row)
            elif not self._apply_row(path, row):
                unmatched.append(row.file)
        self._report_unmatched(path, unmatched)
        return bool(table or is_truth)

    def _apply_row(self, path: str, row: ManifestRow) -> bool:
        if not row.file:
            self.speaker_rows.append((path, row))
            return True
        groups = self.index.find_written(row.file, beside=path)
        if len(groups) > 1 and row.speaker:
            groups = [group for group in groups if folded(row.speaker) in name_of(group[0]).folders]
        if len(groups) != 1:
            return False
        for media in groups[0]:
            told: dict[str, Any] = {"speaker": row.speaker, "label": row.label, "mm_per_px": row.mm_per_px}
            self.sources[media] = replace(self.sources[media], **{key: value for key, value in told.items() if value})
            self.speaker_rows.append((path, row._replace(speaker=self.sources[media].speaker, mm_per_px=None)))
        return True

    def _speakers(self) -> dict[str, Speaker]:
        """Also gives each speaker's name one spelling, and their recordings the speaker's scale."""
        found = {folded(source.speaker): Speaker(source.speaker) for source in reversed(self.sources.values())}
        scales = {}
        for path, row in self.speaker_rows:
            if (speaker := found.get(key := folded(row.speaker))) is None:
                message = f"Line {row.line}: no recording is by the speaker {row.speaker!r}."
                self.problems.append(Problem(path, message, "Spell the name as their folder does."))
                continue
            found[key] = Speaker(speaker.name, row.sex or speaker.sex, row.age_group or speaker.age_group)
            if row.mm_per_px:
                scales[key] = row.mm_per_px
        for path, source in self.sources.items():
            key = folded(source.speaker)
            self.sources[path] = replace(source, speaker=found[key].name, mm_per_px=source.mm_per_px or scales.get(key))
        return {speaker.name: speaker for speaker in sorted(found.values(), key=lambda speaker: speaker.name)}

    def _with_companions(self, source: Source) -> Source:
        found = self.attached[source.path]
        singles: dict[str, Any] = {role: found[role][0] for role in ("entry", "audio", "depth", "mask") if found[role]}
        annotations = sorted(found["annotations"], key=lambda path: ANNOTATION_SUFFIXES.index(name_of(path).suffix))
        return replace(source, annotations=tuple(annotations), landmarks=tuple(found["landmarks"]), **singles)

    def _attach(self, path: str, role: str, groups: list[list[str]]) -> None:
        if len(groups) == 1:
            for media in groups[0]:
                self.attached[media][role].append(path)
        elif groups:
            message = f"It could belong to {groups[0][0]} or {groups[1][0]}."
            self.problems.append(Problem(path, message, "Put it in the same folder as its recording."))
        else:
            cure = "Add the recording, or give both the same name. A manifest needs a header row: file, speaker."
            self.problems.append(Problem(path, "No recording has this name.", cure))

    def _report_unmatched(self, path: str, names: list[str]) -> None:
        if names:
            shown = ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")
            cure = "Add the recordings, or write each name with its folder."
            self.problems.append(Problem(path, f"These names match no single recording: {shown}.", cure))

    def _read(self, path: str, limit: int) -> bytes:
        with self.opener(path) as file:
            return file.read(limit)
