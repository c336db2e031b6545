import io
import math

import pytest

from analysis.errors import InputError
from analysis.formats.tables import parse_number, read_table, write_csv


@pytest.mark.parametrize(
    "text",
    [
        "file,mm_per_px\na.mp4,0.5\n",
        "sep=;\nScales, 2026\n\n File ;MM per px;\n;;\na.mp4;0,5\n File ;MM per px;\n",
        'mmPerPx\tFilename\n"0.5"\t a.mp4',
    ],
)
def test_tables_as_people_save_them(text):
    table = read_table(text, {"file": ["filename"], "mm_per_px": []})
    found = [
        (row.cell(table.column("file", "filename")), table.number(row, table.column("mm_per_px"))) for row in table.rows
    ]
    assert found == [("a.mp4", 0.5)]


def test_a_missing_header_names_the_columns():
    with pytest.raises(InputError, match="file, speaker"):
        read_table("a,b\n1,2", {"file": [], "speaker": []})


@pytest.mark.parametrize("cell", ["1234.5", "1234,5", "1,234.5", "1.234,5", "1 234,5", "1.2345E3"])
def test_numbers(cell):
    assert parse_number(cell, line=1) == 1234.5


@pytest.mark.parametrize("cell", ["1,234", "inf", "1e999", "1_0", "two"])
def test_unclear_numbers_are_refused(cell):
    with pytest.raises(InputError, match="Line 7"):
        parse_number(cell, line=7)


def test_formulas_are_defused_and_labels_are_not():
    cells = ["=1+1", "@SUM(A1)", "-2+3", " +cmd|x", "@", "@U", "+", -1.5]
    out = io.StringIO()
    write_csv(out, ["a"], [[*cells, math.nan]])
    assert out.getvalue() == "a\n'=1+1,'@SUM(A1),'-2+3,' +cmd|x,@,@U,+,-1.5,\n"
    assert next(read_table(out.getvalue().replace("a\n", "a,b\n"), {"a": [], "b": []}).rows).cells[:3] == cells[:3]
