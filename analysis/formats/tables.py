"""Delimited tables: a reader for files as people save them, and a writer whose files are safe in a spreadsheet."""

import csv
import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple, Protocol

from analysis.errors import InputError

DELIMITERS = "\t;,|"
HEADER_SEARCH_ROWS = 30  # titles and notes above a header take a few rows
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "–", "—", "?", "."})

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_BY_DOTS = re.compile(r"[-+]?[1-9]\d{0,2}((\.\d{3})+,\d*|(\.\d{3}){2,})")
_GROUP_SPACE = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3})")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Lone signs and SAMPA's schwa forms (@, @U, @`) are labels, and can call no function.
_HARMLESS = re.compile(r"[-+=]|@[A-Za-z:`~\\]{0,2}")


class Row(NamedTuple):
    line: int  # counted from 1
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The cell's text; empty for a column that the table or this row lacks."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    """`names` are the header's cells as `column_key` spells them. `rows` can be read once."""

    names: list[str]
    rows: Iterator[Row]
    delimiter: str

    def column(self, *names: str) -> int | None:
        """The index of the first of `names` that the table has."""
        return next((self.names.index(name) for name in names if name in self.names), None)

    def number(self, row: Row, column: int | None) -> float:
        """A cell as a number; NaN when it is empty or says "NA"."""
        return parse_number(row.cell(column), line=row.line, decimal_comma=self.delimiter == ";")


def column_key(heading: str) -> str:
    """A heading without its spelling: "Start (ms)", "START_MS" and "startMs" all give "start_ms"."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c))
    return re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", plain).casefold()).strip("_")


def split_rows(text: str, delimiter: str, *, quoted: bool = True) -> Iterator[Row]:
    """The rows that hold anything, with their cells trimmed."""
    lines = (match.group() for match in _LINE.finditer(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quotechar='"' if quoted else None)
    try:
        for cells in reader:
            trimmed = [cell.strip() for cell in cells]
            if any(trimmed):
                yield Row(reader.line_num, [_unguard(cell) if cell[:1] == "'" else cell for cell in trimmed])
    except csv.Error as error:
        raise InputError(f"Line {reader.line_num} cannot be read ({error}). Look for a stray quotation mark.") from None


def find_table(text: str, is_header: Callable[[list[str]], bool], *, quoted: bool = True) -> Table | None:
    """The table under the first row that `is_header` accepts, whatever its delimiter. None when there is no such row.

    `is_header` gets a row's cells as `column_key` spells them. Repeats of the header, as in joined files, are skipped.
    """
    for delimiter in DELIMITERS:
        rows = split_rows(text, delimiter, quoted=quoted)
        try:
            header = next(
                (row for row in islice(rows, HEADER_SEARCH_ROWS) if is_header([*map(column_key, row.cells)])), None
            )
        except InputError:
            continue
        if header is not None:
            return Table([*map(column_key, header.cells)], _without(rows, header.cells), delimiter)
    return None


def _without(rows: Iterator[Row], cells: list[str]) -> Iterator[Row]:
    return (row for row in rows if row.cells != cells)


def read_table(text: str, required: Mapping[str, Sequence[str]]) -> Table:
    """The table whose header has, for each entry of `required`, its name or one of its other names."""
    table = find_table(text, lambda names: all({name, *others} & {*names} for name, others in required.items()))
    if table is None:
        raise InputError(f"No header row was found. Add one that names these columns: {', '.join(required)}.")
    return table


def parse_number(cell: str, *, line: int, decimal_comma: bool = False) -> float:
    """A number with a decimal point or comma. "1,234" is refused unless `decimal_comma` settles it."""
    if not _NUMBER.fullmatch(cell):
        if cell.casefold() in MISSING:
            return math.nan
        cell = _with_decimal_point(cell, line, decimal_comma)
    value = float(cell)
    if math.isinf(value):
        raise InputError(f"Line {line}: {cell[:40]!r} is too large.")
    return value


def _with_decimal_point(cell: str, line: int, decimal_comma: bool) -> str:
    text = _GROUP_SPACE.sub("", cell).replace("−", "-")
    if _GROUPED_BY_DOTS.fullmatch(text):
        text = text.replace(".", "")
    elif _GROUPED.fullmatch(text):
        if "." in text or text.count(",") > 1:
            text = text.replace(",", "")
        elif not decimal_comma:
            raise InputError(
                f"Line {line}: {cell!r} could be {text.replace(',', '.')} or {text.replace(',', '')}. "
                "Save numbers with a decimal point and no thousands separator."
            )
    text = text.replace(",", ".")
    if not _NUMBER.fullmatch(text):
        raise InputError(f"Line {line}: {cell[:40]!r} is not a number.")
    return text


def shows_decimal_comma(cells: Iterable[str]) -> bool:
    """Whether some cell's comma can only be a decimal comma, which settles the other cells of its column."""
    return any(re.fullmatch(r"[-+]?\d+,\d+", cell) and not _GROUPED.fullmatch(cell) for cell in cells)


def _is_formula(text: str) -> bool:
    bare = text.lstrip()
    return bare.startswith(("=", "+", "-", "@")) and not (_HARMLESS.fullmatch(bare) or _NUMBER.fullmatch(bare))


def _unguard(cell: str) -> str:
    return cell[1:] if _is_formula(cell[1:]) else cell


def spreadsheet_cell(value: Any) -> Any:
    """NaN as an empty cell, and an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(value, str):
        return "'" + value if _is_formula(value) else value
    return "" if value != value else value


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def write_csv(
    out: Writable, header: Sequence[str] | None, rows: Iterable[Iterable[Any]], *, decimal_comma: bool = False
) -> None:
    """Write rows as they come. Open a file meant for Excel as "utf-8-sig", or it shows IPA wrongly."""
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",", lineterminator="\n")
    if header is not None:
        writer.writerow(map(spreadsheet_cell, header))
    cell = _comma_cell if decimal_comma else spreadsheet_cell
    writer.writerows(map(cell, row) for row in rows)


def _comma_cell(value: Any) -> Any:
    safe = spreadsheet_cell(value)
    return str(safe).replace(".", ",") if isinstance(safe, float) else safe
