"""The lip switch's figures, and the lip-state paper's tables 2 and 3 redone, as Markdown.

python -m benchmarks.lip_switch [codes] [speed] [angle] [photos] [speech]
"""

import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import accumulate, product

import cv2
import numpy as np

from analysis.arrays import Image
from analysis.formats.pictures import ArrayPicture
from analysis.pipeline import Measurement, Pipeline, Status, measure
from analysis.switching.calibration import RangeCalibrator
from analysis.switching.codes import codes
from analysis.switching.gate import Gate, Range
from analysis.switching.switch import Mode, Phase, Rules
from analysis.synthetic import BROWN_SKIN, DARK_SKIN, Look, Segment, View, render, shape_at
from analysis.synthetic.talker import face_to_frame
from benchmarks import lip_state
from benchmarks.methods import GRID, PHOTOS, read_rows
from tests.lipswitch.lips import OPEN_MM, end_to_end, measurements, run, script, spell

RULES = Rules(frozenset(range(16)))
RATE_HZ = 30
VIEW = View(480, 400, px_per_mm=1.5, noise=3)
LOOKS = (Look(), Look(skin=BROWN_SKIN, beard=True), Look(skin=DARK_SKIN))
PAPER_BY_SPEED = {1: "100%", 2: "100%", 3: "100%", 4: "95%", 5: "90%", 6: "80%"}  # its MediaPipe model
PAPER_BY_ANGLE = {0: "100%", 20: "100%", 30: "", 40: "100%", 50: "", 60: "95%", 80: "not detected"}
MOVEMENTS = 40  # for each look and speed
HEAD_HALF_WIDTH_MM, HEAD_DEPTH_MM, NOSE_MM = 80.0, 75.0, 22.0


def header(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|---|{'--:|' * (len(names) - 1)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def timing_errors() -> None:
    """Scripted B, with 0.5 mm of noise and no pictures."""
    chance = random.Random(0)
    errors = {
        "100 ms early or late, in all 32 ways": list(product((-0.1, 0.1), repeat=5)),
        "Up to 100 ms, all 200 ms late": [[chance.uniform(0.1, 0.3) for _ in range(5)] for _ in range(32)],
        "Gaussian, SD 100 ms": [[chance.gauss(0, 0.1) for _ in range(5)] for _ in range(32)],
    }
    header("Error at each boundary (synthetic)", "Tries", "Right", "Refused", "Another phrase offered")
    for name, cases in errors.items():
        found: Counter[str] = Counter()
        for (place, code), errors_s in product(enumerate(codes(4)), cases):
            sent = run(RULES, Range(0, OPEN_MM), measurements(spell(code, RULES, errors_s), noise_mm=0.5))[0]
            found["right" if sent == [place] else "wrong" if sent else "refused"] += 1
        row(name, found.total(), found["right"], found["refused"], found["wrong"])


def filmed(lips: list[Segment], look: Look, warp: Callable[[Image], Image] = np.asarray) -> Iterator[Measurement]:
    pipeline = Pipeline()
    for index in range(round(sum(segment.duration_s for segment in lips) * RATE_HZ)):
        rgb = render(shape_at(lips, index / RATE_HZ), look, VIEW, seed=index).rgb
        yield pipeline.measure(ArrayPicture(warp(rgb), index / RATE_HZ))


def calibrated(look: Look) -> Range:
    """As a user would, facing the camera."""
    return next(filter(None, map(RangeCalibrator().add, filmed(script(*[0.6] * 9), look))))


def states_read(lips: list[Segment], frames: list[Measurement], lip_range: Range) -> Counter[str]:
    """Counts for all but the first and last segments. A frame with no reading is wrong."""
    readings = {reading.time_s: reading.is_open for reading in map(Gate(lip_range).read, frames) if reading}
    times_s, found = np.array([frame.time_s for frame in frames]), Counter[str]()
    ends_s = list(accumulate(segment.duration_s for segment in lips))
    for segment, start_s, end_s in zip(lips[1:-1], ends_s, ends_s[1:], strict=False):
        inside = [(time_s, readings.get(time_s)) for time_s in times_s[(start_s <= times_s) & (times_s < end_s)]]
        right = sum(is_open == segment.shape.is_open for _, is_open in inside)
        found.update(movements=1, followed=right > len(inside) / 2, frames=len(inside), right=right)
        found.update(measured=sum(is_open is not None for _, is_open in inside))
    return found


def by_speed() -> None:
    chance, ranges = random.Random(0), [calibrated(look) for look in LOOKS]
    header("Movements a second (synthetic)", "Paper", "Movements followed", "Frames right")
    for speed in (*PAPER_BY_SPEED, 12):
        found: Counter[str] = Counter()
        for look, lip_range in zip(LOOKS, ranges, strict=True):
            lips = script(0.5, *(chance.uniform(0.9, 1.1) / speed for _ in range(MOVEMENTS)), 0.3)
            found += states_read(lips, list(filmed(lips, look)), lip_range)
        shares = found["followed"] / found["movements"], found["right"] / found["frames"]
        row(speed, PAPER_BY_SPEED.get(speed, ""), *(f"{share:.1%}" for share in shares))


def turner(yaw_deg: float) -> Callable[[Image], Image]:
    """Wraps the flat drawing round an elliptic cylinder with a nose, and turns that."""
    (scale, _, left), (_, _, top) = face_to_frame(VIEW)
    x_mm, y_mm = np.meshgrid((np.arange(VIEW.width) - left) / scale, (np.arange(VIEW.height) - top) / scale)
    z_mm = HEAD_DEPTH_MM * np.sqrt(np.maximum(1 - (x_mm / HEAD_HALF_WIDTH_MM) ** 2, 0))
    z_mm += NOSE_MM * np.exp(-((x_mm / 13) ** 2) - ((y_mm - 38) / np.where(y_mm < 38, 26, 10)) ** 2)
    yaw = np.radians(abs(yaw_deg))
    seen_mm = np.maximum.accumulate(x_mm * np.cos(yaw) + z_mm * np.sin(yaw), axis=1)  # near parts hide far ones
    columns = np.array([np.interp(x_mm[0], seen, np.arange(VIEW.width)) for seen in seen_mm], np.float32)
    if yaw_deg < 0:
        columns = np.ascontiguousarray(VIEW.width - 1 - columns[:, ::-1])
    rows = np.indices(columns.shape, np.float32)[0]
    return lambda rgb: cv2.remap(rgb, columns, rows, cv2.INTER_LINEAR)


def by_angle() -> None:
    ranges, lips = [calibrated(look) for look in LOOKS], script(*[0.51] * 6)
    header("Head turned (synthetic)", "Paper", "Angle as tracked", "Frames measured", "Right, of those")
    for angle, paper in PAPER_BY_ANGLE.items():
        found, yaws_deg = Counter[str](), []
        for (look, lip_range), side in product(zip(LOOKS, ranges, strict=True), (-1, 1)):
            frames = list(filmed(lips, look, turner(side * angle)))
            found += states_read(lips, frames, lip_range)
            yaws_deg += [abs(frame.yaw_deg) for frame in frames if frame.status == Status.OK]
        shown = (
            (f"{np.median(yaws_deg):.0f}°", f"{found['right'] / found['measured']:.1%}") if found["measured"] else "––"
        )
        row(f"±{angle}°", paper, shown[0], f"{found['measured'] / found['frames']:.0%}", shown[1])


def photos_by_angle() -> None:
    """One photo allows no calibration, so this is the pipeline's own state."""
    right: dict[int, list[bool]] = {0: [], 5: [], 10: []}
    for truth in read_rows(PHOTOS / "truth.csv"):
        b_mm = float(truth["b_px"]) * float(truth["mm_per_px"])
        (frame,) = measure(PHOTOS / "images" / truth["file"]).frames
        if frame["status"] == Status.OK and not lip_state.CLOSED_MM <= b_mm <= lip_state.OPEN_MM:
            band = max(least for least in right if least <= abs(frame["yaw_deg"]))
            right[band].append((frame["state"] == "open") == (b_mm > lip_state.OPEN_MM))
    header("Head turned, as tracked (real photos)", "Photos", "State right")
    for name, found in zip(("Under 5°", "5° to 10°", "Over 10°"), right.values(), strict=True):
        row(name, len(found), f"{np.mean(found):.1%}")


def speech() -> None:
    frames = end_to_end(measure(clip).frames for clip in sorted(GRID.glob("*/*.mp4")))
    ranges = [Range(0, open_mm) for open_mm in (1.5, 3, 5, 8, 12, 16, 22)] + [Range(4, 8)]
    ranges += [Range(closed_mm, closed_mm + 1, "outer_height_mm") for closed_mm in (14, 17, 20)]
    header(
        f"{frames[-1].time_s / 60:.1f} minutes of real speech", "Calibrations", "False starts, at most", "Phrases sent"
    )
    for mode in Mode:
        found = [run(Rules(RULES.places, mode), lip_range, frames) for lip_range in ranges]
        row(mode, len(ranges), max(events[Phase.CHOOSING] for _, events in found), sum(len(sent) for sent, _ in found))


if __name__ == "__main__":
    tables = {"codes": timing_errors, "speed": by_speed, "angle": by_angle, "photos": photos_by_angle, "speech": speech}
    for name in sys.argv[1:] or tables:
        tables[name]()
