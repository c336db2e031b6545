import io
import json
from dataclasses import asdict

import numpy as np
import pytest

from analysis.corpus.labelling import LabelReader, LabelSettings
from analysis.corpus.records import Source, Speaker, Token
from analysis.corpus.scanning import scan_corpus
from analysis.corpus.summaries import token_values
from analysis.formats.annotations import Interval, Tier, format_textgrid

WORDS = Tier("words", [Interval(0, 0.5, "a"), Interval(0.5, 1, "blue"), Interval(1, 2, "sea")])
PHONES = Tier("segs", [Interval(0, 0.5, "EY1"), Interval(0.5, 0.7, "B"), Interval(0.7, 1, "UW1"), Interval(1, 2, "XX")])


def opener(files):
    return lambda path: io.BytesIO(files[path].encode())


def scan(*paths, language="en"):
    files = {}
    for path in paths:
        files |= path if isinstance(path, dict) else {path: ""}
    found = scan_corpus(files, opener(files), language=language)
    return found, {source.path: source for source in found.sources}


def labels_of(files, language="en", settings=None, **options):
    source = scan("a.mp4", files, language=language)[1]["a.mp4"]
    return LabelReader(opener(files), language, settings).read(source, **options)


@pytest.mark.parametrize(
    ("video", "labels"),
    [
        ("s1/Clip.MP4", "s1/clip.textgrid"),
        ("video/s1/clip.mpg", "alignments/S1/clip.align"),
        ("s1/video/clip.mov", "s1/praat/clip-palign.TextGrid"),
        ("s1/e\u0301te\u0301.mp4", "s1/été.mp4.eaf"),
        ("s1/clip.mp4", "by marie/clip.lab"),
    ],
)
def test_pairing(video, labels):
    found, sources = scan(video, labels, "__MACOSX/s1/._clip.mp4", ".DS_Store", "README.md")
    assert (sources[video].annotations, list(found.speakers), found.problems) == ((labels,), ["s1"], [])


def test_labels_never_go_to_another_speaker():
    found, sources = scan("v/s1/a.mp4", "v/s2/a.mp4", "v/s1/b.mp4", "x/s2/a.lab", "x/s3/b.lab", "a.eaf")
    assert [source.annotations for source in sources.values()] == [(), (), ("x/s2/a.lab",)]
    assert {problem.path: problem.message[:15] for problem in found.problems} == {
        "a.eaf": "It could belong",
        "x/s3/b.lab": "No recording ha",
    }


def test_speakers_and_labels_from_folders():
    _, sources = scan("ana/session1/x.mp4", "bo/session1/x.mp4", "F01/words/01/x.mp4")
    assert [source.speaker for source in sources.values()] == ["F01", "ana", "bo"]
    _, sources = scan("ana/a/1.jpg", "ana/u/1.ply", "bo/い/1.jpg", language="ja")
    assert [(s.kind, s.speaker, s.label) for s in sources.values()] == [
        ("still", "ana", "a"),
        ("cloud", "ana", "u"),
        ("still", "bo", "い"),
    ]
    _, sources = scan(*(f"{name}/x.mp4" for name in "ABCDE"))
    assert [source.speaker for source in sources.values()] == list("ABCDE")


def test_companions():
    openface = {"s1/v.csv": "frame, timestamp, x_48, y_48"}
    _, sources = scan(
        "s1/v.mp4", "s1/v.wav", openface, "color_1.jpg", "depth_1.png", "masks/color_1.png", "color_1.pts"
    )
    video, still = sources.pop("s1/v.mp4"), sources.pop("color_1.jpg")
    assert (video.audio, video.landmarks, video.annotations) == ("s1/v.wav", ("s1/v.csv",), ())
    assert (still.depth, still.mask, still.landmarks, sources) == (
        "depth_1.png",
        "masks/color_1.png",
        ("color_1.pts",),
        {},
    )
    assert Source.from_dict(json.loads(json.dumps(asdict(video)))) == video


def test_manifests():
    files = {
        "list.csv": "Our study\nFile;Speaker;Vowel;mm per px\nA.JPG;Ana;i;0,25\nb;ana;u;\ngone.jpg;Bo;u;\nc.jpg;;;900",
        "people.tsv": "speaker\tgender\tAge group\tmm/px\nANA\tF\tChild\t0.5",
    }
    found, sources = scan("img/a.jpg", "img/b.jpg", "img/c.jpg", files)
    assert [(s.speaker, s.label, s.mm_per_px) for s in sources.values()] == [
        ("Ana", "i", 0.25),
        ("Ana", "u", 0.5),
        ("unnamed", "", None),
    ]
    assert found.speakers["Ana"] == Speaker("Ana", "female", "child")
    assert ["900" in found.problems[0].message, "gone.jpg" in found.problems[1].message] == [True, True]


@pytest.mark.parametrize(
    "files",
    [
        {"all.mlf": '#!MLF!#\n"*/b.lab"\n0 1000000 iy\n.\n"*/a.lab"\n0 1000000 uw\n.'},
        {"all.csv": "file,start_s,end_s,label\nb.mp4,0,0.1,iy\na.mp4,0,0.1,uw"},
    ],
)
def test_one_file_for_many_recordings(files):
    assert labels_of(files).tokens == [(0, 0.1, "uw", "u", "round")]


def test_the_phone_tier_and_its_alphabet_are_found():
    labels = labels_of({"a.TextGrid": format_textgrid([WORDS, PHONES])}, offset_s=1)
    assert (labels.tier, labels.alphabet, labels.unmapped, labels.words) == ("segs", "arpabet", {"XX": 1}, [])
    assert [(token.start_s, token.vowel) for token in labels.tokens] == [(1, "eɪ"), (1.7, "u")]


def test_an_admin_can_overrule_them():
    files = {"a.TextGrid": format_textgrid([WORDS, PHONES])}
    labels = labels_of(files, settings=LabelSettings(overrides={"XX": "i", "EY1": ""}))
    assert [token.vowel for token in labels.tokens] == ["u", "i"]
    labels = labels_of(files, settings=LabelSettings(tier="words", alphabet="sampa"))
    assert (labels.tokens, set(labels.unmapped)) == ([], {"a", "blue", "sea"})


def test_words_wait_for_alignment():
    files = {"a.TextGrid": format_textgrid([WORDS])}
    assert labels_of(files).words == WORDS.intervals
    assert labels_of({"a.txt": "A blue sea."}).words[0].label == "A blue sea."
    assert "no French vowels" in labels_of(files, "fr").problems[0].message
    labels = labels_of(files, aligned=[WORDS, PHONES])
    assert (labels.machine_aligned, len(labels.tokens), labels.words) == (True, 2, [])


def test_a_bad_file_and_an_open_unit_are_reported():
    files = {"a.TextGrid": "rubbish", "a.csv": "start,end,label\n0,200,iy"}
    labels = labels_of(files)
    assert ([problem.path for problem in labels.problems], labels.question.last_time) == (list(files), 200)
    assert labels_of(files, settings=LabelSettings(time_unit="ms")).tokens[0].end_s == 0.2


def test_a_token_takes_the_measured_frame_nearest_its_middle():
    numbers = [(name, float) for name in ("time_s", "a_mm", "b_mm", "raw_a_mm", "raw_b_mm")]
    track = np.zeros(10, [("status", "U8"), *numbers])
    track["time_s"], track["status"] = np.arange(10) / 10, ["ok"] * 4 + ["no_face"] * 4 + ["ok"] * 2
    tokens = [Token(start, end, "", "", "") for start, end in [(0.1, 0.32), (0.28, 0.6), (0.45, 0.65), (0, np.inf)]]
    assert [value and value.frame for value in token_values(track, tokens)] == [2, 3, None, 3]
