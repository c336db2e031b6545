"""Time-aligned labels in every format that lipweb reads. The content decides the format; the name only hints."""

from dataclasses import replace
from pathlib import PurePath

from analysis.errors import InputError
from analysis.formats.annotations.elan import format_elan, is_elan, read_elan
from analysis.formats.annotations.htk import is_mlf, read_lab, read_mlf
from analysis.formats.annotations.records import Interval, NoTimesError, Tier
from analysis.formats.annotations.tabular import read_label_table
from analysis.formats.annotations.textgrid import format_textgrid, is_textgrid, read_textgrid
from analysis.formats.annotations.units import TIME_UNITS, TimeUnitQuestion, to_seconds
from analysis.formats.text import decode_text

__all__ = [
    "ANNOTATION_SUFFIXES",
    "MAX_ANNOTATION_BYTES",
    "TIME_UNITS",
    "Interval",
    "NoTimesError",
    "Tier",
    "TimeUnitQuestion",
    "format_elan",
    "format_textgrid",
    "read_annotation",
    "read_entries",
]

# In the order of preference, where a recording has several.
ANNOTATION_SUFFIXES = (".textgrid", ".eaf", ".lab", ".rec", ".phn", ".tsv", ".csv", ".mlf", ".align", ".wrd", ".txt")
MAX_ANNOTATION_BYTES = 64 * 2**20  # an hour of phones and words is about 6 MB as a TextGrid
_USUAL_UNITS = {".lab": "htk", ".rec": "htk", ".align": "grid", ".phn": None, ".wrd": None}


def read_entries(data: bytes, name: str, *, time_unit: str | None = None) -> dict[str, list[Tier]]:
    """A file's tiers by recording. Only an MLF, or a table with a `file` column, names recordings; else the key is "".

    Raises `TimeUnitQuestion` where the unit is open and `time_unit` does not answer it, `NoTimesError` for plain
    text, and `InputError` for anything else that cannot be read.
    """
    if len(data) > MAX_ANNOTATION_BYTES:
        raise InputError(f"The file is over {MAX_ANNOTATION_BYTES // 2**20} MB, too large for labels. Split it.")
    if data.startswith(b"ooBinaryFile"):
        raise InputError('This is a binary Praat file. In Praat, choose "Save as text file".')
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError("This is a workbook or an archive. Save the sheet as CSV.")
    text = decode_text(data)
    if not text.strip():
        raise InputError("The file is empty. Save it again.")
    entries = _parse(text, PurePath(name).suffix.casefold(), time_unit)
    return {entry: [_checked(tier) for tier in tiers] for entry, tiers in entries.items()}


def read_annotation(data: bytes, name: str, *, time_unit: str | None = None) -> list[Tier]:
    """All of a file's tiers. Where it covers several recordings, each tier's name starts with its recording's."""
    entries = read_entries(data, name, time_unit=time_unit)
    return [
        replace(tier, name=f"{entry}/{tier.name}") if len(entries) > 1 else tier
        for entry, tiers in entries.items()
        for tier in tiers
    ]


def _parse(text: str, suffix: str, time_unit: str | None) -> dict[str, list[Tier]]:
    if is_textgrid(text):
        return {"": read_textgrid(text)}
    if is_elan(text):
        return {"": read_elan(text)}
    if is_mlf(text):
        return {entry: to_seconds(tiers, answer=time_unit, usual="htk") for entry, tiers in read_mlf(text).items()}
    if suffix in (".textgrid", ".eaf"):
        raise InputError(f"This does not start as a {suffix} file does. Save it again from Praat or ELAN.")
    if suffix not in _USUAL_UNITS and (entries := read_label_table(text, time_unit=time_unit)) is not None:
        return entries
    usual = _USUAL_UNITS.get(suffix)
    return {"": to_seconds(read_lab(text, levels=usual == "htk"), answer=time_unit, usual=usual)}


def _checked(tier: Tier) -> Tier:
    for start_s, end_s, label in tier.intervals:
        if end_s < start_s:
            raise InputError(f"The label {label[:40]!r} ends at {end_s:g} s, before it starts at {start_s:g} s.")
    return replace(tier, intervals=sorted(tier.intervals, key=lambda interval: interval.start_s))
