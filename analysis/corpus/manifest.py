"""A manifest: a table that tells, by file or by speaker, what the folders do not."""

from collections.abc import Iterator
from typing import NamedTuple

from analysis.corpus.records import Problem
from analysis.errors import InputError
from analysis.formats.tables import Row, Table, find_table

COLUMNS = {
    "file": ("file", "filename", "file_name", "path", "file_path", "video", "image", "recording", "clip", "fichier"),
    "speaker": ("speaker", "speaker_id", "speaker_name", "subject", "participant", "talker", "locuteur"),
    "label": ("label", "vowel", "class", "voyelle"),
    "sex": ("sex", "gender", "sexe"),
    "age_group": ("age_group", "agegroup", "age"),
    "mm_per_px": ("mm_per_px", "mm_per_pixel", "mm_px", "mm_pixel", "millimetres_per_pixel", "millimeters_per_pixel"),
}
MM_PER_PX_RANGE = (0.005, 5.0)  # from a macro lens to a mouth ten pixels wide
_SEXES = {"female": ("f", "w", "woman", "girl", "femme"), "male": ("m", "man", "boy", "h", "homme")}


class ManifestRow(NamedTuple):
    line: int
    file: str
    speaker: str
    label: str
    sex: str
    age_group: str
    mm_per_px: float | None


def find_manifest(text: str) -> Table | None:
    """The table, if its header has a file or speaker column and something more to tell."""

    def is_header(names: list[str]) -> bool:
        found = {column for column, spellings in COLUMNS.items() if {*spellings} & {*names}}
        return len(found) > 1 and bool(found & {"file", "speaker"})

    return find_table(text, is_header)


def manifest_rows(path: str, table: Table) -> Iterator[ManifestRow | Problem]:
    columns = {column: table.column(*spellings) for column, spellings in COLUMNS.items()}
    for row in table.rows:
        file, speaker, label, sex, age_group, _ = (row.cell(column) for column in columns.values())
        mm_per_px = None
        try:
            mm_per_px = _scale(table, row, columns["mm_per_px"])
        except InputError as error:
            yield Problem(path, str(error), "Correct it. Until then the scale comes from the iris.")
        if (file or speaker) and not row.cells[0].startswith("#"):
            yield ManifestRow(row.line, file, speaker, label, _sex(sex), age_group.casefold(), mm_per_px)


def _scale(table: Table, row: Row, column: int | None) -> float | None:
    value = table.number(row, column)
    if value != value:
        return None
    if not MM_PER_PX_RANGE[0] <= value <= MM_PER_PX_RANGE[1]:
        raise InputError(f"Line {row.line}: {value:g} cannot be millimetres per pixel.")
    return value


def _sex(written: str) -> str:
    key = written.casefold()
    return next((sex for sex, spellings in _SEXES.items() if key in spellings), key)
