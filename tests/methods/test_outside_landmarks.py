from fractions import Fraction

import numpy as np
import pytest

from analysis.errors import InputError
from analysis.formats.landmarks import landmarks_beside, read_openface, read_pts, read_pts_files
from analysis.pipeline import measure
from analysis.pipeline.fitting import Recording
from analysis.pipeline.outside import OutsideTrack, to_rings
from tests.formats.videos import resized, weave, write
from tests.methods.talking import AT_OPEN, AT_SPREAD, openface_text, pts_text, sixty_eight

POINTS = np.random.default_rng(0).uniform(10, 300, (3, 68, 2)).round(2)
LIPS = POINTS[:, 48:] + 0.5


@pytest.fixture(scope="module")
def own(clip):
    return measure(clip, "mediapipe").frames


def assert_landmarks(found, expected):
    assert list(found) == list(expected)
    assert np.array(list(found.values())) == pytest.approx(np.array(list(expected.values())), abs=1e-3)


@pytest.mark.parametrize(
    "respell",
    [
        str,
        str.upper,
        lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.split("\n")),
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace(", ", ";").replace(".", ","),
        lambda text: "Tracks of speaker 1\n" + text.replace(", ", "\t"),
    ],
)
def test_openface(respell):
    text = respell(openface_text([POINTS[0], None, POINTS[2]]))
    assert_landmarks(read_openface(text.encode()), {0: LIPS[0], 2: LIPS[2]})


def test_openface_with_a_bystander():
    text = openface_text(POINTS / 2) + openface_text(POINTS, face_id=1, header=False)
    assert_landmarks(read_openface(text.encode()), dict(enumerate(LIPS)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("frame, success\n1, 1\n", "-2Dfp"),
        (openface_text(POINTS).replace(" x_", " Z_").replace(" y_", " p_"), "-2Dfp"),
        (openface_text(POINTS) * 2, "comes twice"),
        (openface_text(POINTS).replace("\n2,", "\n2.5,"), "frame number"),
    ],
    ids=["no landmarks", "3D only", "joined", "fraction"],
)
def test_bad_openface(text, cause):
    with pytest.raises(InputError, match=cause):
        read_openface(text.encode())


@pytest.mark.parametrize("separator", [" ", "\t", ",", ", ", ";"])
def test_pts(separator):
    bare = "".join(f"{x}{separator}{y}\r\n" for x, y in POINTS[0])
    for text in (bare, f"version: 1\nn_points:  68\n{{\n{bare}}}"):
        assert read_pts(text.encode("utf-16")) == pytest.approx(POINTS[0] + 0.5)


def test_bad_pts():
    whole = pts_text(POINTS[0]).encode()
    for files, cause in [
        ([("1.pts", pts_text(POINTS[0, :29]).encode())], r"1\.pts: .*68 lines"),
        ([("1.pts", whole[:-5])], "cut short"),
        ([("a.pts", whole)], "frame number"),
        ([("a1.pts", whole), ("b01.pts", whole)], "frame number"),
    ]:
        with pytest.raises(InputError, match=cause):
            read_pts_files(files)


@pytest.mark.parametrize(
    "names",
    [("clip2/000001.pts", "clip2/000003.pts"), ("clip2/f0.PTS", "clip2/f2.PTS"), ("clip2_1.pts", "Clip2_3.pts")],
)
def test_pts_beside_a_video(tmp_path, names):
    (tmp_path / "clip2").mkdir()
    for name, points in zip((*names, "clip22_2.pts"), POINTS, strict=True):
        (tmp_path / name).write_text(pts_text(points))
    assert_landmarks(landmarks_beside(tmp_path / "clip2.mp4"), {0: LIPS[0], 2: LIPS[1]})
    assert_landmarks(landmarks_beside(tmp_path / "clip22_2.jpg"), {0: LIPS[2]})
    with pytest.raises(InputError, match=r"other\.csv"):
        landmarks_beside(tmp_path / "other.mp4")


def test_mirrored_landmarks_still_run_clockwise(own):
    rings = to_rings(sixty_eight(own["lips"][AT_OPEN])[48:] * (-1, 1))
    assert rings[0, 0] < rings[10, 0] and rings[25, 1] < rings[35, 1]


def test_landmarks_replace_the_trackers(clip, own):
    tracks = [sixty_eight(lips) for lips in own["lips"]]
    tracks[AT_OPEN][65:68, 1] -= 6
    tracks[AT_SPREAD] = None
    seen = measure(clip, "mediapipe", outside_lips=OutsideTrack(read_openface(openface_text(tracks).encode()))).frames
    assert seen["b_px"][AT_OPEN - 1 : AT_OPEN + 1] == pytest.approx(
        own["b_px"][AT_OPEN - 1 : AT_OPEN + 1] - (0, 6), abs=1
    )
    assert seen["status"][AT_SPREAD] == "no_face"


def test_stored_pixels_and_frames_are_converted(tmp_path, frames, own):
    woven = weave(resized([frame.rgb for frame in frames[:20]], 300, 400), "top")
    path = write(tmp_path / "tape.mp4", woven, pixel_aspect=Fraction(4, 3), first_field="top", options={"crf": "12"})
    between_fields = (own["lips"][:20:2] + own["lips"][1:20:2]) / 2 * (0.75, 1)
    (tmp_path / "tape.csv").write_text(openface_text([sixty_eight(lips) for lips in between_fields]))
    seen = measure(path, "mediapipe", outside_lips=OutsideTrack(landmarks_beside(path))).frames
    assert seen["a_px"] == pytest.approx(own["a_px"][:20], abs=3)
    assert seen["b_px"][14:18] == pytest.approx(own["b_px"][14:18], abs=1)
    assert seen["b_px"][11] - seen["b_px"][10] > 3


@pytest.mark.parametrize(
    ("landmarks", "cause"), [({}, "no frame"), ({159: LIPS[0]}, "run to frame 160"), ({0: LIPS[0] + 400}, "outside")]
)
def test_landmarks_of_another_video_are_refused(clip, landmarks, cause):
    with pytest.raises(InputError, match=cause), Recording(clip, outside_lips=OutsideTrack(landmarks)).open():
        pass
