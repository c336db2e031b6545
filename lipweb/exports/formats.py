"""What can be exported. A new format is a function from a `Selection` to a file, and a line here."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _


class Format(NamedTuple):
    label: Any
    ending: str  # of the file's name
    writer: str  # the dotted path of a function of a `Selection` and a path, imported by the worker alone


_TABLES, _TRACKS = "lipweb.exports.tables.", "lipweb.exports.tracks."
OVERLAY = "overlay"
FORMATS = {
    "vowels-csv": Format(_("A row per vowel, CSV"), "vowels.csv", _TABLES + "vowels_csv"),
    "vowels-parquet": Format(_("A row per vowel, Parquet"), "vowels.parquet", _TABLES + "vowels_parquet"),
    "frames-csv": Format(_("A row per frame, CSV"), "frames.csv", _TABLES + "frames_csv"),
    "frames-parquet": Format(_("A row per frame, Parquet"), "frames.parquet", _TABLES + "frames_parquet"),
    "praat": Format(_("Praat: TextGrids, with A and B as RealTiers"), "praat.zip", _TRACKS + "praat_zip"),
    "elan": Format(_("ELAN: annotations, with A and B as time series"), "elan.zip", _TRACKS + "elan_zip"),
    OVERLAY: Format(_("Video with the contours drawn on it"), "overlay.mp4", _TRACKS + "overlay_video"),
}
