"""How often the two lip-state classifiers are right, on their own speaker and on unseen ones, as a Markdown table.

python -m benchmarks.lip_state
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from analysis.formats.media import open_media
from analysis.measuring.lip_state import Example, LipState, NetworkState, SvcState
from analysis.measuring.method import Mouth
from analysis.pipeline import Pipeline
from benchmarks.methods import GRID, PHOTOS, read_rows

CLIPS_EACH_WAY = 25
FOLDS = 5
OPEN_MM, CLOSED_MM = 2.0, 0.5  # photos between the two are left out, as in score_lips.py


def examples(paths: Iterable[Path]) -> list[Example]:
    """Labelled by the default method."""
    found = []
    for path in paths:
        method = SvcState()
        with open_media(path) as media:
            mouths = map(Pipeline(method).mouth, media)
            found += [method.observe(mouth, None) for mouth in mouths if isinstance(mouth, Mouth)]
    return found


def photo_examples() -> list[Example]:
    """Labelled by the masks."""
    found = []
    for row in read_rows(PHOTOS / "truth.csv"):
        b_mm = float(row["b_px"]) * float(row["mm_per_px"])
        if not CLOSED_MM <= b_mm <= OPEN_MM:
            found += [seen._replace(is_open=b_mm > OPEN_MM) for seen in examples([PHOTOS / "images" / row["file"]])]
    return found


def accuracy(cls: type[LipState], splits: list[tuple[list[Example], list[Example]]]) -> str:
    truth, right = [], []
    for training, testing in splits:
        method = cls.load(cls.fit(training))
        truth += [example.is_open for example in testing]
        right += [(method.score(example.distances) > 0) == example.is_open for example in testing]
    is_open, is_right = np.array(truth), np.array(right)
    return f"{is_right.mean():.1%} ({(is_right[is_open].mean() + is_right[~is_open].mean()) / 2:.1%})"


def main() -> None:
    clips = sorted((GRID / "s1").glob("*.mp4"))
    clips = clips[:: len(clips) // (2 * CLIPS_EACH_WAY)]
    own, held_out = examples(clips[::2]), examples(clips[1::2])
    others = [examples(sorted(folder.glob("*.mp4"))) for folder in sorted(GRID.glob("s*")) if folder.name != "s1"]
    photos = photo_examples()

    def each_left_out(groups: list[list[Example]]) -> list[tuple[list[Example], list[Example]]]:
        return [([seen for other in groups if other is not group for seen in other], group) for group in groups]

    cases = {
        "GRID s1 | Other clips of s1 | Default method": [(own, held_out)],
        "GRID s1 | 12 other GRID speakers | Default method": [(own, group) for group in others],
        "11 GRID speakers | The twelfth, in turn | Default method": each_left_out(others),
        "GRID s1 | Photos | Masks": [(own, photos)],
        "Four fifths of the photos | The rest, in turn | Masks": each_left_out(
            [photos[i::FOLDS] for i in range(FOLDS)]
        ),
    }
    print("| Fitted on | Tested on | Test labels | Frames | Network | SVC |\n|---|---|---|--:|--:|--:|")
    for name, splits in cases.items():
        frames = sum(len(testing) for _, testing in splits)
        print(f"| {name} | {frames:,} | {accuracy(NetworkState, splits)} | {accuracy(SvcState, splits)} |", flush=True)


if __name__ == "__main__":
    main()
