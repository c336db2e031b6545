"""Labels as a table: CSV and TSV with or without a header, Audacity's labels, and ELAN's and Praat's table exports."""

import math
import re
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from analysis.errors import InputError
from analysis.formats.annotations.records import Interval, Tier
from analysis.formats.annotations.units import scaled, to_seconds
from analysis.formats.tables import (
    DELIMITERS,
    HEADER_SEARCH_ROWS,
    Row,
    Table,
    find_table,
    parse_number,
    shows_decimal_comma,
    split_rows,
)

_ROLES = {
    "start": {"start", "starttime", "begin", "begintime", "beg", "onset", "from", "tmin", "xmin", "t1", "debut"},
    "end": {"end", "endtime", "stop", "offset", "to", "tmax", "xmax", "t2", "fin", "finish"},
    "duration": {"duration", "dur", "length", "duree"},
}
_UNITS = {
    "ms": {"ms", "msec", "msecs", "millis", "millisecond", "milliseconds", "millisecondes"},
    "s": {"s", "ss", "sec", "secs", "second", "seconds", "secondes"},
    "us": {"us", "μs", "microseconds"},
    "": {"frame", "frames", "sample", "samples"},  # the rate is still to be asked
}
_LABELS = {"label", "labels", "text", "annotation", "mark", "value", "etiquette"}
_TIERS = ("tier", "tier_name", "tiername", "layer", "type")
_FILES = ("file", "filename", "file_name", "recording", "video", "clip")
_CLOCK = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):(\d\d(?:[.,]\d+)?)")
_TIME = re.compile(rf"[-+]?\d[\d.,]*(?:[eE][-+]?\d+)?|\.\d+|{_CLOCK.pattern}")
_SUFFIXED = re.compile(r"(.*\d) ?(s|ms)")


class _Layout(NamedTuple):
    start: int
    end: int
    is_duration: bool
    labels: dict[int, str]  # column: the name of its tier
    tier: int | None = None
    file: int | None = None
    unit: str | None = None


def read_label_table(text: str, *, time_unit: str | None) -> dict[str, list[Tier]] | None:
    """Tiers by the value of the table's `file` column, or under "" if it has none. None if the text is no table."""
    # SAMPA marks stress with a quotation mark, which tab-separated files leave bare.
    quoted = not re.search(r'\t"[^"\t\n]*(\t|$)', text, flags=re.MULTILINE)
    if table := find_table(text, _is_header, quoted=quoted):
        rows = list(table.rows)
        return _read_rows(rows, _layout_from_header(table, rows), table.delimiter, time_unit)
    for delimiter in DELIMITERS:
        head = islice(split_rows(text, delimiter, quoted=False), HEADER_SEARCH_ROWS)
        if first := next((row for row in head if _layout_from_row(row)), None):
            layout = _layout_from_row(first)
            assert layout is not None
            # Audacity puts a label's frequency range on a line of its own, after a backslash.
            rows = [row for row in split_rows(text, delimiter, quoted=quoted) if row.cells[0] != "\\"]
            return _read_rows([row for row in rows if row.line >= first.line], layout, delimiter, time_unit)
    return None


def _role(name: str) -> str | None:
    return next((role for role, words in _ROLES.items() if words & {*name.split("_")}), None)


def _is_header(names: list[str]) -> bool:
    roles = {*map(_role, names)}
    return "start" in roles and bool(roles & {"end", "duration"})


def _stated_unit(name: str) -> str | None:
    words = {*name.split("_")}
    if "ss" in words:  # ELAN's "ss.msec" and "hh:mm:ss.ms"
        return "s"
    return next((unit for unit, spellings in _UNITS.items() if words & spellings), None)


def _layout_from_header(table: Table, rows: list[Row]) -> _Layout:
    roles = [*map(_role, table.names)]
    start, end = roles.index("start"), roles.index("end" if "end" in roles else "duration")
    units = {_stated_unit(table.names[start]), _stated_unit(table.names[end])} - {None}
    if len(units) > 1:
        raise InputError(f"The columns {table.names[start]} and {table.names[end]} are in different units. Use one.")
    tier, file = table.column(*_TIERS), table.column(*_FILES)
    others = {i: name for i, name in enumerate(table.names) if roles[i] is None and i not in (tier, file)}
    named = {i: name for i, name in others.items() if name in _LABELS}
    texts = {i: name for i, name in others.items() if any(_is_text(row.cell(i)) for row in rows)}
    labels = named or texts or {i: name for i, name in enumerate(table.names) if name == "type"}
    if not labels and rows:
        raise InputError("The table has times but no labels. Add a column named label.")
    labels = labels if tier is not None else labels | texts
    return _Layout(
        start, end, "end" not in roles, labels, None if tier in labels else tier, file, next(iter(units), None)
    )


def _is_text(cell: str) -> bool:
    return bool(cell) and not _TIME.fullmatch(cell)


def _layout_from_row(row: Row) -> _Layout | None:
    """Without a header: "start, end, label", "label, start, end", or ELAN's "tier, speaker, start, end, ..., label"."""
    timed = [bool(_TIME.fullmatch(cell.strip('"'))) for cell in row.cells]
    start = next((i for i in range(len(timed) - 1) if timed[i] and timed[i + 1]), None)
    if start is None:
        return None
    if start == 0:
        if len(timed) > 3 and timed[2] and _is_text(row.cells[3]):
            raise InputError(f"Line {row.line} starts with three numbers. Add a header row: start_s, end_s, label.")
        return _Layout(0, 1, False, {2: "labels"})
    if any(row.cells[start + 2 :]):
        return _Layout(start, start + 1, False, {len(timed) - 1: "labels"}, tier=0)
    return _Layout(start, start + 1, False, {start - 1: "labels"})


def _read_rows(rows: list[Row], layout: _Layout, delimiter: str, answer: str | None) -> dict[str, list[Tier]]:
    rows = [row for row in rows if not _is_note(row, layout)]
    cells = [row.cell(column) for row in rows for column in (layout.start, layout.end)]
    decimal_comma = delimiter == ";" or shows_decimal_comma(cells)
    unit = _unit_in_cells(cells) or layout.unit
    found: dict[str, dict[str, list[Interval]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        start, end = (_time(row, column, decimal_comma) for column in (layout.start, layout.end))
        for column, name in layout.labels.items():
            interval = Interval(start, round(start + end, 9) if layout.is_duration else end, row.cell(column))
            found[row.cell(layout.file)][row.cell(layout.tier) or name].append(interval)
    entries = {file: [Tier(*item) for item in tiers.items()] for file, tiers in found.items()} or {"": []}
    return {file: scaled(tiers, unit) if unit else to_seconds(tiers, answer=answer) for file, tiers in entries.items()}


def _is_note(row: Row, layout: _Layout) -> bool:
    """A comment, a total or a row of units: no time in either place, or a word in the first cell and no label."""
    if not any(re.match(r"[-+−.]?\d", row.cell(column)) for column in (layout.start, layout.end)):
        return not any(row.cell(column) for column in layout.labels if column) or row.cells[0].startswith("#")
    return row.cells[0].casefold().rstrip(":") in ("total", "sum") and 0 not in layout.labels


def _unit_in_cells(cells: list[str]) -> str | None:
    if any(_CLOCK.fullmatch(cell) for cell in cells):
        return "s"
    units = {match[2] for cell in cells if (match := _SUFFIXED.fullmatch(cell))}
    if len(units) > 1:
        raise InputError("Some times are in s and some in ms. Use one unit.")
    return next(iter(units), None)


def _time(row: Row, column: int, decimal_comma: bool) -> float:
    cell = row.cell(column)
    if clock := _CLOCK.fullmatch(cell):
        return round(int(clock[1] or 0) * 3600 + int(clock[2]) * 60 + float(clock[3].replace(",", ".")), 9)
    suffixed = _SUFFIXED.fullmatch(cell)
    time = parse_number(suffixed[1] if suffixed else cell, line=row.line, decimal_comma=decimal_comma)
    if math.isnan(time):
        raise InputError(f"Line {row.line} lacks a start or end time. Fill it in, or remove the line.")
    return time
