"""Losing, refusing and finding the speaker."""

import cv2
import numpy as np
import pytest

from analysis.formats.pictures import ArrayPicture, Crops, Patch
from analysis.pipeline import Pipeline
from analysis.synthetic import BROWN_SKIN, OPEN, SPREAD, Look, View, render


def follow(frames):
    pipeline = Pipeline()
    return [pipeline.measure(ArrayPicture(rgb, index / 30)) for index, rgb in enumerate(frames)]


def statuses(frames):
    return [seen.status for seen in follow(frames)]


def covered(frame, cover):
    rgb, (x, y) = frame.rgb.copy(), frame.contour.mean(axis=0).astype(int)
    skin = rgb[y - 50, x - 60].astype(float)
    if cover == "card":
        cv2.rectangle(rgb, (x - 60, y - 35), (x + 60, y + 35), (40, 90, 200), -1)
    else:
        for finger in range(-2, 3):
            ends = (x - 75, y + 26 * finger - 12), (x + 110, y + 26 * finger + 12)
            cv2.line(rgb, *ends, (skin * 0.6).tolist(), 28, cv2.LINE_AA)
            cv2.line(rgb, *ends, skin.tolist(), 24, cv2.LINE_AA)
    return rgb


@pytest.mark.parametrize("cover", ["card", "fingers"])
def test_a_covered_mouth_is_not_measured_and_then_is_again(cover):
    frame = render(OPEN)
    seen = follow([frame.rgb] * 4 + [covered(frame, cover)] * 40 + [frame.rgb] * 3)
    assert {each.status for each in seen[4:44]} <= {"mouth_hidden", "no_face"}
    assert np.isnan(seen[10].a_mm) and seen[10].contour is None and seen[10].state == ""
    assert seen[-1].b_px == pytest.approx(seen[0].b_px, abs=1)


def test_a_face_that_leaves_between_key_frames():
    face = render(OPEN).rgb
    wall = np.full_like(face, 150)
    assert statuses([wall] * 2 + [face] * 4 + [wall] * 4 + [face]) == ["no_face"] * 2 + ["ok"] * 4 + ["no_face"] * 4 + [
        "ok"
    ]


@pytest.mark.parametrize(
    "view", [View(shift_px=(140, 30)), View(shift_px=(25, -12)), View(px_per_mm=1.1), View(roll_deg=25)]
)
def test_the_frame_after_a_cut_is_right(view):
    after = render(SPREAD, None, view).rgb
    seen, alone = follow([render(OPEN).rgb] * 4 + [after])[-1], follow([after])[0]
    assert (seen.a_mm, seen.b_mm) == pytest.approx((alone.a_mm, alone.b_mm), rel=0.07)


@pytest.mark.parametrize(
    ("view", "reason"),
    [
        (View(160, 120, px_per_mm=0.25), "too_small"),
        (View(light=0.04), "too_dark"),
        (View(shift_px=(0, 185)), "mouth_hidden"),
    ],
)
def test_reasons(view, reason):
    assert statuses([render(OPEN, None, view).rgb]) == [reason]


def test_a_small_face_in_a_wide_shot_is_found():
    assert statuses([render(OPEN, None, View(1920, 1080, px_per_mm=0.55, shift_px=(500, -150))).rgb]) == ["ok"]


@pytest.mark.parametrize("alone_frames", [2, 200], ids=["before any survey", "in a scene that had been still"])
def test_a_bystander_is_never_taken_for_the_speaker(alone_frames):
    speaker = render(OPEN, None, View(400, 480, px_per_mm=1.3)).rgb
    bystander = render(SPREAD, Look(skin=BROWN_SKIN), View(400, 480, px_per_mm=1.5)).rgb
    empty = np.full_like(speaker, 150)
    alone, both, left = (np.hstack(pair) for pair in ((speaker, empty), (speaker, bystander), (empty, bystander)))
    seen = follow([alone] * alone_frames + [both] * 125 + [left] * 5 + [both] * 2)
    assert [each.status for each in seen] == ["ok"] * (alone_frames + 125) + ["no_face"] * 5 + ["ok"] * 2
    assert all(each.contour[:, 0].max() < 400 for each in seen if each.status == "ok")


def test_a_live_source_with_late_crops_agrees_with_whole_frames():
    def crop(rgb, region):
        if region is None:
            return None
        x, y, width, height, scale = region
        return Patch(cv2.resize(rgb[y : y + height, x : x + width], None, fx=scale, fy=scale), x, y, scale)

    frames = [render(OPEN, None, View(shift_px=(2 * index, 0))).rgb for index in range(45)]
    pipeline, seen = Pipeline(), []
    requests = [pipeline.request(640, 480)] * 4
    for index, rgb in enumerate(frames):
        mouth, face = requests[index]
        seen.append(pipeline.measure(Crops(index / 30, 640, 480, crop(rgb, mouth), crop(rgb, face))))
        requests.append(pipeline.request(640, 480))
    whole = follow(frames)
    assert [each.b_px for each in seen[8:]] == pytest.approx([each.b_px for each in whole[8:]], abs=1)


def test_skipping_still_pictures_repeats_values_until_the_lips_move():
    pipeline, shapes = Pipeline(skip_still=True), [OPEN] * 6 + [SPREAD]
    seen = [pipeline.measure(render(s, None, View(noise=2), seed=i).picture(i / 30)) for i, s in enumerate(shapes)]
    assert seen[4].b_mm == seen[5].b_mm and seen[5].time_s == 5 / 30
    assert seen[6].b_mm < seen[5].b_mm / 2
