import random

import pytest

from analysis.errors import InputError
from analysis.formats.annotations import (
    Interval,
    NoTimesError,
    Tier,
    TimeUnitQuestion,
    format_elan,
    format_textgrid,
    read_annotation,
    read_entries,
)

EXPECTED = [(0.0, 0.25, "s"), (0.25, 1.125, "é")]
SHORT = (
    'File type = "ooTextFile short"\n"TextGrid"\n0 2 <exists> 1 "IntervalTier" "p" 0 2 2\n-0 25e-2 "s"\n.25 1.125 "é"'
)
CHRONOLOGICAL = (
    '"Praat chronological TextGrid text file"\n0 2 ! Time domain.\n1 ! 1 tier\n"IntervalTier" "p" 0 2\n'
    '! p2 "x":\n1 0 0.25\n"s"\n1 0.25 1.125\n"é"'
)


def read(text, name, **options):
    return read_annotation(text.encode(), name, **options)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.TextGrid", SHORT),
        ("a.txt", CHRONOLOGICAL),
        ("a.lab", "0 2500000 s -12.5 ; a comment\n2500000 11250000 \\303\\251\n///\n0 1 other"),
        ("a.lab", "0 0.25 s\n0.25 1.125 é"),
        ("a.lab", "0 2500000 x^x-s+é=x@1_2/A:0\n2500000 5000000 s-é+x[2]\n5000000 11250000 s-é+x[3]"),
        ("a.lab", "separator ;\nnfields 1\n#\n0.25 121 s\n1.125 121 é"),
        ("a.mlf", '#!MLF!#\n"*/a.lab"\n0 2500000 s\n2500000 11250000 é\n.\n'),
        ("a.ALIGN", "0 6250 s\r\n6250 28125 é\r\n"),
        ("a.txt", "0.000000\t0.250000\ts\n\\\t100.0\t200.0\n0.250000\t1.125000\té"),
        ("a.txt", "0,000000\t0,250000\ts\n0,250000\t1,125000\té"),
        ("a.csv", "My labels\n\nLabel;Start (s);END\ns;0;0,25\n;;\né;0,25;1,125\n"),
        ("a.csv", "startMs,durationMs,phone\n0,250,s\n250,875,é"),
        ("a.csv", "begin,end,text\n00:00:00.000,00:00:00.250,s\n00:00:00.250,0:01.125,é"),
        ("a.csv", "é,0.25,1.125\ns,0,0.25"),
        ("a.txt", "phones\tP1\t0.0\t0.25\t0.25\ts\nphones\tP1\t0.25\t1.125\t0.875\té"),
        ("a.tsv", "tmin\ttier\ttext\ttmax\n0\tp\ts\t0.25\n0.25\tp\té\t1.125"),
    ],
)
def test_every_format_gives_the_same_labels(name, text):
    assert [tier.intervals for tier in read(text, name)] == [EXPECTED]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(encoding):
    assert read_annotation(SHORT.encode(encoding), "a.TextGrid")[0].intervals == EXPECTED


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [("ɛ̃ ɑ̃ ɔ̃ œ̃ ʁ ø", "utf-8"), ("ˈæ θ ɝ ʊ", "utf-8"), ("ø", "utf-8"), ("あ い う え お", "utf-16"), ("ア ー", "utf-8")],
)
def test_phonetic_text_survives_decoding(labels, encoding):
    text = "".join(f"{i}.1\t{i}.2\t{label}\n" for i, label in enumerate(labels.split()))
    assert [i.label for i in read_annotation(text.encode(encoding), "a.txt")[0].intervals] == labels.split()


def test_sampa_stress_marks_are_not_quotes():
    assert [i.label for i in read('0\t0.5\t"a\n0.5\t1\t"e\n', "a.tsv")[0].intervals] == ['"a', '"e']


@pytest.mark.parametrize(
    ("name", "text", "unit"),
    [
        ("a.csv", "start,end,label\n0,250,s\n250,1125,é", "ms"),
        ("a.lab", "0 4000 s\n4000 18000 é", "16000hz"),
        ("a.csv", "start_frame,end_frame,label\n0,2,s\n2,9,é", "8fps"),
    ],
)
def test_an_open_unit_is_asked_about(name, text, unit):
    with pytest.raises(TimeUnitQuestion):
        read(text, name)
    assert read(text, name, time_unit=unit)[0].intervals == EXPECTED


def test_fractional_milliseconds_are_not_taken_for_seconds():
    with pytest.raises(TimeUnitQuestion):
        read("520.9,720.9,s\n720.9,780.9,a", "a.csv")


def test_an_answer_leaves_clear_files_alone():
    assert read("0 0.25 s\n0.25 1.125 é", "a.lab", time_unit="ms")[0].intervals == EXPECTED


def test_mlf_entries_and_levels():
    text = '#!MLF!#\n"*/s1/a.rec"\n0 1000000 b -1.5 bee -3.0\n1000000 3000000 iy -1.5\n.\n"b.lab"\n0 1000000 s\n.'
    entries = read_entries(text.encode(), "all.mlf")
    assert list(entries) == ["s1/a", "b"]
    assert entries["s1/a"][1].intervals == [(0, 0.3, "bee")]


def test_elan_dependent_tiers_and_media_offset():
    def aligned(name, first, last):
        return (
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" '
            f'TIME_SLOT_REF2="{last}"><ANNOTATION_VALUE>{name}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>'
        )

    def referring(name, extra=""):
        return (
            f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="b" {extra}>'
            f"<ANNOTATION_VALUE>{name}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
        )

    second = referring("y", 'PREVIOUS_ANNOTATION="x"')
    text = f"""<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MIME_TYPE="video/mp4" TIME_ORIGIN="1000"/></HEADER>
    <TIME_ORDER><TIME_SLOT TIME_SLOT_ID="1" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="2"/>
    <TIME_SLOT TIME_SLOT_ID="3" TIME_VALUE="2000"/></TIME_ORDER>
    <TIER TIER_ID="phones" PARENT_REF="words">{second}{referring("x")}</TIER>
    <TIER TIER_ID="words">{aligned("a", 1, 2)}{aligned("b", 2, 3)}</TIER></ANNOTATION_DOCUMENT>"""
    phones, words = read(text, "a.eaf")
    assert words.intervals == [(1, 2, "a"), (2, 3, "b")]
    assert phones.intervals == [(2, 2.5, "x"), (2.5, 3, "y")]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.TextGrid", SHORT[:-5], "stops before"),
        ("a.TextGrid", "ooBinaryFile", "Save as text"),
        ("a.eaf", '<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT>&b;</ANNOTATION_DOCUMENT>', "damaged"),
        ("a.csv", "start_s,end_s,label\n2,1,a", "before it starts"),
        ("a.csv", "start_s,end_s,label\n1,,a", "Line 2"),
        ("a.tsv", "start_ms\tend_ms\tlabel\n1,234\t1,500\ta", "could be"),
        ("a.lab", "0 2500000 s\n2500000 oops", "Line 2"),
        ("a.lab", " \n", "empty"),
    ],
)
def test_faults_are_named(name, text, message):
    with pytest.raises(InputError, match=message):
        read(text, name)


def test_a_transcript_is_told_apart():
    with pytest.raises(NoTimesError):
        read("bin blue at f two now", "a.lab")


@pytest.mark.parametrize(("write", "name"), [(format_textgrid, "a.TextGrid"), (format_elan, "a.eaf")])
def test_what_is_written_reads_back(write, name):
    rng = random.Random(1)
    for _ in range(30):
        times = sorted(rng.sample(range(5000), 8))
        labels = ["x" + "".join(rng.choices('"\n !<&ɛ̃[1]5=', k=5)) for _ in range(4)]
        intervals = [Interval(times[2 * i] / 1000, times[2 * i + 1] / 1000, labels[i]) for i in range(4)]
        (tier,) = read(write([Tier('a "b"', intervals)]), name)
        assert (tier.name, tier.labelled) == ('a "b"', intervals)


def test_a_written_textgrid_tiles_its_tiers():
    tiers = [Tier("a", [Interval(0.5, 1, "x"), Interval(0.9, 2, "y")]), Tier("p", [Interval(1, 1, "H")], True)]
    tiled, points = read(format_textgrid(tiers, duration_s=3), "a.TextGrid")
    assert tiled.intervals == [(0, 0.5, ""), (0.5, 1, "x"), (1, 2, "y"), (2, 3, "")]
    assert points == tiers[1]


def test_damaged_files_raise_only_input_errors():
    rng = random.Random(2)
    samples = {
        "a.TextGrid": CHRONOLOGICAL,
        "a.eaf": format_elan([Tier("a", [Interval(*item) for item in EXPECTED])]),
        "a.csv": "tier,start,end,label\np,0,0.25,s\np,0.25,1.125,a",
        "a.mlf": '#!MLF!#\n"*/a.lab"\n0 2500000 s -1.0 w\n2500000 11250000 a\n.\n',
    }
    refused = 0
    for name, text in [*samples.items()] * 150:
        at = rng.randrange(len(text))
        try:
            read(text[:at] + rng.choice(['"', "\n", "9e999", ",", ""]) + text[at + rng.randrange(9) :], name)
        except InputError:
            refused += 1
    assert refused > 100
