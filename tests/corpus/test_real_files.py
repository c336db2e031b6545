import csv
import io
import math
import wave

import pytest

from analysis.corpus.alignment import align
from analysis.errors import InputError
from analysis.formats.annotations import Interval, read_annotation
from lipweb.commands import labels


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("annotations/nnmnkwii/BASIC5000_0001.lab", 43, (3.0025, 3.1825, "silE")),
        ("annotations/nnmnkwii/arctic_a0001.lab", 37, (3.095, 3.335, "sil")),
        ("annotations/praatio/all_tiers_have_the_same_name.TextGrid", 3, (0.4118, 0.5187, "Bob")),
        ("annotations/praatio/bobby_phones_elan.TextGrid", 13, (0.9803, 1.1171, "ER0")),
        ("annotations/praatio/bobby_words_with_newlines.TextGrid", 9, (0.9232, 0.9232, "85\np4")),
        ("annotations/praatio/mary.TextGrid", 22, (1.2009, 1.2009, "104")),
        ("annotations/praatio/mary_longfile_with_negative_zero.TextGrid", 22, (1.2009, 1.2009, "104")),
        ("annotations/speach/test.eaf", 43, (16.615, 17.485, "en")),
        ("annotations/sppas/DGtdA05Np1_95-palign.TextGrid", 136, (8.735, 8.844, "__")),
        ("annotations/sppas/F_F_B003_P8_chronological.TextGrid", 20, (20.01, 21.3471, "#")),
        ("annotations/sppas/sample-utf16.TextGrid", 3, (3.9809, 3.9809, "H*")),
        ("annotations/sppas/sample.eaf", 313, (23.52, 23.8, "a roundabout")),
        ("annotations/sppas/sample.lab", 6, (0.74, 0.82, "m")),
        ("annotations/sppas/track_sample.mlf", 15, (0.18, 0.28, "w_3")),
        ("annotations/textgrid/short_format.TextGrid", 152, (1363.3325, 1422.5525, ".")),
        ("french/demo.tsv", 82, (9.585, 10.4276, "#")),
        ("grid-original/alignments/s1/bbaf2n.align", 8, (2.12, 2.98, "sil")),
    ],
)
def test_the_labels_command(shared, capsys, name, count, last):
    assert labels.main([str(shared / "data" / name)]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert (header, len(rows)) == (["tier", "start_s", "end_s", "label"], count)
    assert (round(float(rows[-1][1]), 4), round(float(rows[-1][2]), 4), rows[-1][3]) == last


def test_the_labels_command_asks_for_an_open_unit(tmp_path, capsys):
    path = tmp_path / "a.csv"
    path.write_text("0,200,a")
    assert labels.main([str(path)]) == 1
    assert "--time-unit" in capsys.readouterr().err
    assert labels.main([str(path), "--time-unit", "ms"]) == 0
    assert "0.0,0.2,a" in capsys.readouterr().out


def test_alignment_agrees_with_the_corpus_word_times(shared):
    folder = shared / "data/grid-original"
    words = read_annotation((folder / "alignments/s1/bbaf2n.align").read_bytes(), "a.align")[0].intervals[1:-1]
    for given in (words, [Interval(0, math.inf, "Bin blue at F 2, now.")]):
        (found, phones), skipped = align(folder / "s1/bbaf2n.mpg", given)
        assert [word.start_s for word in found.intervals] == pytest.approx([word.start_s for word in words], abs=0.05)
        assert (" ".join(phone.label for phone in phones.intervals), skipped) == (
            "B IH N B L UW AE T EH F T UW N AW",
            [],
        )


def test_an_unknown_word_and_its_neighbours_get_no_phones(shared):
    found = align(shared / "data/grid-original/s1/bbaf2n.mpg", [Interval(0, math.inf, "bin bloox at f two now")])
    assert ([phone.label for phone in found.tiers[1].intervals], found.skipped) == (
        ["EH", "F", "T", "UW", "N", "AW"],
        ["bloox"],
    )


def test_silence_cannot_be_aligned(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "w") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000))
    with pytest.raises(InputError, match="no sound"):
        align(tmp_path / "a.wav", [Interval(0, 1, "hello")])
