"""Video as people really have it gives the same A, B and times as a clean file."""

import tracemalloc
from fractions import Fraction

import cv2
import numpy as np
import pytest
from PIL import Image

from analysis.formats.media import open_media
from analysis.formats.pictures import Region
from analysis.pipeline import measure
from analysis.synthetic import OPEN, REST, ROUND, SPREAD, Segment, Shape, View, play, render
from tests.formats.videos import cut_short, resized, weave, write

SCRIPT = [Segment("", shape, 0.24) for shape in (REST, OPEN, ROUND, SPREAD)]
WIDTH, HEIGHT = 512, 384
TIMES_S = np.arange(24) / 25
UNEVEN_S = np.cumsum(np.r_[0, np.random.default_rng(0).choice([0.02, 0.033, 0.07], 23)])
QUICK = {"crf": "14", "preset": "ultrafast"}
HELD = [1, 2, 3, 8, 9, 10, 14, 15, 16, 20, 21, 22, 23]  # frames between transitions


@pytest.fixture(scope="module")
def pictures():
    return [frame.rgb for frame in play(SCRIPT, view=View(WIDTH, HEIGHT, 1.6), rate=25)]


@pytest.fixture(scope="module")
def clean(pictures, tmp_path_factory):
    return measure(write(tmp_path_factory.mktemp("variants") / "clean.mp4", pictures)).frames


def assert_same(seen, clean, exact=False):
    assert set(seen["status"]) == {"ok"}
    if exact:
        for name in ("a_mm", "b_mm", "a_px", "b_px"):
            assert seen[name] == pytest.approx(clean[name], abs=0.01)
    seen, clean = seen[HELD], clean[HELD]
    assert seen["state"].tolist() == clean["state"].tolist()
    # On round lips, A moves by up to 3 mm with where the key frames happen to fall.
    assert seen["a_mm"] == pytest.approx(clean["a_mm"], rel=0.05, abs=3.5)
    assert seen["b_mm"] == pytest.approx(clean["b_mm"], rel=0.05, abs=0.9)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_phone_rotation(tmp_path, pictures, clean, quarters):
    turned = [np.rot90(rgb, -quarters) for rgb in pictures]
    # With full chroma the stored pixels are the same whichever way they lie.
    upright = measure(write(tmp_path / "upright.mp4", pictures, pix_fmt="yuv444p")).frames
    assert_same(
        measure(write(tmp_path / "a.mp4", turned, rotation=90 * quarters, pix_fmt="yuv444p")).frames,
        upright,
        exact=True,
    )
    assert_same(upright, clean)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("ten_bit.mkv", {"pix_fmt": "yuv420p10le"}),
        ("bt709.mp4", {"colorspace": "ITU709", "full_range": True}),
        ("browser.webm", {"codec": "libvpx-vp9", "container_options": {"live": "1"}}),
    ],
)
def test_encodings(tmp_path, pictures, clean, name, options):
    seen = measure(write(tmp_path / name, pictures, **options)).frames
    assert_same(seen, clean)
    assert seen["time_s"] == pytest.approx(TIMES_S)


@pytest.mark.parametrize(
    ("options", "times_s"),
    [
        ({"times_s": TIMES_S + 7.5}, TIMES_S),
        ({"times_s": UNEVEN_S}, UNEVEN_S),
        ({"rate": Fraction(30000, 1001)}, np.arange(24) * 1001 / 30000),
    ],
)
def test_clocks(tmp_path, pictures, clean, options, times_s):
    seen = measure(write(tmp_path / "a.mp4", pictures, **options)).frames
    assert_same(seen, clean, exact=times_s is TIMES_S)
    assert seen["time_s"] == pytest.approx(times_s, abs=1e-4)


@pytest.mark.parametrize("first_field", [None, "top", "bottom"])
def test_anamorphic_and_interlaced(tmp_path, pictures, clean, first_field):
    narrow = resized(pictures, 480, HEIGHT)
    stored = weave(narrow, first_field) if first_field else narrow
    options = {"pixel_aspect": Fraction(16, 15), "first_field": first_field, "options": {"crf": "8"}}
    seen = measure(write(tmp_path / "a.mp4", stored, **options)).frames
    assert_same(seen, clean)
    assert seen["a_px"][HELD] == pytest.approx(clean["a_px"][HELD], abs=3.5 * 1.6)
    assert seen["time_s"] == pytest.approx(TIMES_S / (2 if first_field else 1))


def test_grey(tmp_path):
    """Against the same grey pictures in an ordinary file: colour helps to measure, so losing it changes values."""
    script = [Segment("", shape, 0.24) for shape in (REST, SPREAD, ROUND, Shape(40, 15))]
    gentle = [frame.rgb for frame in play(script, view=View(WIDTH, HEIGHT, 1.6), rate=25)]
    grey = [cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB) for rgb in gentle]
    seen = measure(write(tmp_path / "grey.mkv", grey, codec="ffv1", pix_fmt="gray", full_range=True)).frames
    assert_same(seen, measure(write(tmp_path / "ordinary.mp4", grey)).frames)


def test_4k(tmp_path, pictures, clean):
    wide = [np.pad(rgb, ((0, 0), (85, 85), (0, 0)), mode="edge") for rgb in pictures]
    assert_same(measure(write(tmp_path / "a.mp4", resized(wide, 3840, 2160), options=QUICK)).frames, clean)


def test_title_card(tmp_path, pictures, clean):
    card = np.full_like(pictures[0], 240)
    card[150:170, 100:400] = 20
    seen = measure(write(tmp_path / "a.mp4", [card] * 7 + pictures)).frames
    assert set(seen["status"][:7]) == {"no_face"}
    assert_same(seen[7:], clean)


def test_truncated(tmp_path, pictures, clean):
    track = measure(cut_short(write(tmp_path / "a.mp4", pictures, container_options={"movflags": "faststart"}), 0.8))
    assert track.warning.startswith("truncated") and 5 < len(track.frames) < len(clean)
    assert track.frames["b_px"] == pytest.approx(clean["b_px"][: len(track.frames)])


def test_exif_rotated_photo(tmp_path):
    rgb = render(OPEN).rgb
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(rgb).save(tmp_path / "upright.png")
    Image.fromarray(np.rot90(rgb)).save(tmp_path / "turned.png", exif=exif)
    upright, turned = (measure(tmp_path / name).frames[0] for name in ("upright.png", "turned.png"))
    assert (turned["a_mm"], turned["b_mm"]) == pytest.approx((upright["a_mm"], upright["b_mm"]))


def test_reading_holds_no_more_for_a_longer_video(tmp_path):
    peaks = []
    for count in (100, 1000):
        with open_media(write(tmp_path / "a.mp4", [np.zeros((32, 32, 3), np.uint8)] * count)) as media:
            tracemalloc.start()
            assert sum(len(picture.patch(Region(0, 0, 32, 32)).rgb) for picture in media) == 32 * count
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]
