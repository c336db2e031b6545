"""How steady the default method is on real faces, and how soon it refuses a mouth that it cannot see.

python -m benchmarks.robustness

The faces are real. The noise, scaling, turning, covers and cuts are added here.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from analysis.arrays import Image
from analysis.formats.media import open_media
from analysis.formats.pictures import ArrayPicture
from analysis.pipeline import Pipeline, measure, measure_blocks
from analysis.pipeline.tracks import Frames
from benchmarks.common import DATA

NOISE_LEVELS = 3.0  # a webcam indoors
RANDOM = np.random.default_rng(0)


def track(frames: Iterable[Image]) -> Frames:
    pictures = (ArrayPicture(rgb, index / 30) for index, rgb in enumerate(frames))
    return np.concatenate(list(measure_blocks(pictures, Pipeline())))


def open_mouths() -> list[Image]:
    """A frame with the lips well apart from each speaker, at about a webcam's 120 pixels between the eye corners."""
    faces = []
    for path in [
        *(min(folder.glob("*.mp4")) for folder in sorted((DATA / "grid").iterdir())),
        DATA / "french/demo.mp4",
    ]:
        frames = measure(path).frames
        row = frames[np.argsort(np.nan_to_num(frames["b_mm"]))[-4]]
        with open_media(path) as media:
            rgb = media.picture_at(row["time_s"]).rgb()
        zoom = 120 * row["mm_per_px"] / row["eye_width_mm"]
        x, y = row["lips"].mean(axis=0) * zoom
        faces.append(cv2.warpAffine(rgb, np.array([[zoom, 0, 320 - x], [0, zoom, 320 - y]], float), (640, 520)))
    return faces


def noisy(rgb: Image) -> Image:
    return np.clip(rgb + RANDOM.standard_normal(rgb.shape, np.float32) * NOISE_LEVELS + 0.5, 0, 255).astype(np.uint8)


def moved(rgb: Image, degrees: float = 0, zoom: float = 1, shift_px: float = 0) -> Image:
    matrix = cv2.getRotationMatrix2D((320, 300), degrees, zoom)
    matrix[0, 2] += shift_px
    return cv2.warpAffine(rgb, matrix, (640, 520), borderMode=cv2.BORDER_REPLICATE)


def covers(rgb: Image) -> dict[str, Image]:
    """The face behind a real hand, a skin-coloured card and a dark one, and the picture with no face."""
    with open_media(DATA / "cued-speech/video3.mp4") as media:
        hand = cv2.resize(media.picture_at(2.2).rgb()[715:775, 835:915], (130, 96))
    skin, pictures = rgb[270, 280].astype(float), {}
    hand = np.clip(hand * (skin / np.median(hand, axis=(0, 1))), 0, 255)
    for name, cover in (("hand", hand), ("skin-coloured card", skin), ("dark card", 30)):
        pictures[name] = rgb.copy()
        pictures[name][286:382, 255:385] = cover
    return pictures | {"face gone": cv2.resize(rgb[:130, 380:540], (640, 520))}


def drift(frames: Frames, usual: Frames) -> float:
    """The larger change of A and B, as a share of what is allowed: 5% or 0.5 mm."""
    changes = [abs(frames[name][-1] - usual[name][-1]) / max(0.05 * usual[name][-1], 0.5) for name in ("a_mm", "b_mm")]
    return float(max(changes))


def main() -> None:
    faces = open_mouths()
    still = [track(noisy(rgb) for _ in range(70)) for rgb in faces]
    for name in ("a_mm", "b_mm"):
        spreads = [frames[name].std() for frames in still]
        print(f"Noise, standard deviation of {name}: median {np.median(spreads):.2f}, worst {max(spreads):.2f}")

    usual = [track([rgb] * 2) for rgb in faces]
    changes = {
        "Half size": lambda rgb: [cv2.resize(rgb, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)] * 2,
        "Double size": lambda rgb: [cv2.resize(rgb, None, fx=2, fy=2)] * 2,
        "Grey": lambda rgb: [cv2.cvtColor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)] * 2,
        "30 degrees of roll": lambda rgb: [moved(rgb, degrees=30)] * 2,
        "First frame after a jump of 30 mm": lambda rgb: [rgb] * 5 + [moved(rgb, shift_px=40)],
        "First frame after a cut to 1.2x": lambda rgb: [rgb] * 5 + [moved(rgb, zoom=1.2)],
    }
    for name, change in changes.items():
        drifts = np.array([drift(track(change(rgb)), frames) for rgb, frames in zip(faces, usual, strict=True)])
        print(
            f"{name}: {np.sum(drifts < 1)} of {len(faces)} within 5% or 0.5 mm, {np.isnan(drifts).sum()} refused, "
            f"median {np.nanmedian(drifts):.1f} and worst {np.nanmax(drifts):.1f} times that"
        )

    runs: dict[str, list[Frames]] = {}
    for rgb in faces:
        for name, hidden in covers(rgb).items():
            runs.setdefault(name, []).append(track(map(noisy, [rgb] * 5 + [hidden] * 12 + [rgb] * 3)))
    for name, tracks in runs.items():
        measured = np.array([frames["status"] == "ok" for frames in tracks])
        print(
            f"{name.capitalize()}: {np.sum(~measured[:, 5:17].any(axis=1))} of {len(faces)} refused from the first "
            f"frame to the last, {measured[:, -1].sum()} measured again within 3 frames"
        )


if __name__ == "__main__":
    main()
