"""Each recording's track as files for Praat and ELAN, or drawn on its video."""

import io
import math
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from analysis.corpus.views import overlay_frames
from analysis.formats.annotations import Interval, Tier, format_elan, format_textgrid
from analysis.formats.clips import SOUND_RATE_HZ, write_clip
from analysis.formats.curves import format_panel_preferences, format_real_tier, format_time_series_settings
from analysis.formats.sound import sound_blocks
from analysis.formats.tables import write_csv
from analysis.pipeline.tracks import Frames
from lipweb.corpora.labelling import labels_of, reader_for
from lipweb.corpora.models import Track
from lipweb.corpora.tracks import load_track
from lipweb.dashboards.pictures import sound_file
from lipweb.exports.selection import Selection

CURVES = {"A": "a_mm", "B": "b_mm"}
BLOCK_FRAMES = 4096

# From a name without its extension, the video's name, the tiers, the frames and their end, to files' names and texts.
Writer = Callable[[str, str, list[Tier], Frames, float], dict[str, str]]


def praat_zip(selection: Selection, path: Path) -> None:
    _write_zip(selection, path, _praat_files)


def elan_zip(selection: Selection, path: Path) -> None:
    _write_zip(selection, path, _elan_files)


def _write_zip(selection: Selection, path: Path, writer: Writer) -> None:
    """In the corpus's own folders. Names end in "_lips", so that unpacking them there overwrites no one's labels."""
    reader, used = reader_for(selection.corpus), set()
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for track in selection:
            video, labels = PurePosixPath(track.recording.path), labels_of(track.recording, reader)
            stem = video.name.replace(".", "_") if video.with_suffix("") in used else video.stem
            used.add(video.with_suffix(""))
            frames = load_track(track, ["time_s", "status", "state", *CURVES.values()])
            end_s = float(frames["time_s"][-1]) + 1 / (track.recording.rate_hz or 1)
            vowels = [
                Interval(item.start_s, end_s if item.is_whole else item.end_s, item.vowel) for item in labels.tokens
            ]
            states = Tier("lips (synthetic)" if selection.corpus.is_synthetic else "lips", _states(frames, end_s))
            tiers = [*labels.tiers, Tier("vowels", vowels), states]
            for name, text in writer(f"{stem}_lips", video.name, tiers, frames, end_s).items():
                archive.writestr(str(video.with_name(name)), text)


def _states(frames: Frames, end_s: float) -> list[Interval]:
    """Runs of "open", "closed", or a reason for no value."""
    states = np.where(frames["status"] == "ok", frames["state"], frames["status"])
    starts = np.flatnonzero(np.r_[True, states[1:] != states[:-1]])
    edges_s = [*frames["time_s"][starts].tolist(), end_s]
    return [Interval(*item) for item in zip(edges_s, edges_s[1:], states[starts].tolist(), strict=False)]


def _praat_files(stem: str, video: str, tiers: list[Tier], frames: Frames, end_s: float) -> dict[str, str]:
    files = {f"{stem}.TextGrid": format_textgrid(tiers, duration_s=end_s)}
    for name, column in CURVES.items():
        files[f"{stem}_{name}.RealTier"] = format_real_tier(frames["time_s"], frames[column], duration_s=end_s)
    return files


def _elan_files(stem: str, video: str, tiers: list[Tier], frames: Frames, end_s: float) -> dict[str, str]:
    table, settings, values = f"{stem}.csv", f"{stem}_tsconf.xml", io.StringIO()
    measured = frames[frames["status"] == "ok"]
    columns = [measured[name].astype(float).round(4).tolist() for name in ("time_s", *CURVES.values())]
    write_csv(values, ["#time_s", *CURVES.values()], zip(*columns, strict=True))  # ELAN skips a line that starts so
    maxima = {name: math.ceil(measured[column].max(initial=1)) for name, column in CURVES.items()}
    return {
        f"{stem}.eaf": format_elan(tiers, video=video, linked={table: "text/plain", settings: "text/xml"}),
        f"{stem}.pfsx": format_panel_preferences([*CURVES]),
        table: values.getvalue(),
        settings: format_time_series_settings(table, maxima),
    }


def overlay_video(selection: Selection, path: Path) -> None:
    (track,) = selection
    note = f"{track.method}, synthetic" if selection.corpus.is_synthetic else track.method
    with track.recording.open_media() as media:
        frames = overlay_frames(media, _each_frame(track, selection.report), note=note)
        write_clip(path, frames, sound_blocks(sound_file(track.recording), SOUND_RATE_HZ))


def _each_frame(track: Track, report: Callable[[float], None]) -> Iterator[np.void]:
    for start in range(0, track.frames, BLOCK_FRAMES):
        for index, frame in enumerate(load_track(track, start=start, stop=start + BLOCK_FRAMES), start):
            report(index / track.frames)
            yield frame
