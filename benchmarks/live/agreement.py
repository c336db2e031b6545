"""How far A and B from the socket's JPEG crops lie from the library's, before smoothing."""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np

from analysis.formats.media import open_media
from analysis.formats.pictures import Region
from analysis.pipeline import Pipeline, Status
from lipweb.practice import frames
from tests.practice.crops import Encoder


def differences_mm(clip: Path) -> list[tuple[float, float, float]]:
    """For each frame that both measure: the differences in A and in B, and whether the states agree."""
    library, live, encoder, rows = Pipeline(), Pipeline(), Encoder(), []
    with open_media(clip) as media:
        for number, picture in enumerate(media):
            rgb = picture.patch(Region(0, 0, media.width, media.height)).rgb
            message = encoder.pack(rgb, number, picture.time_s, live.request(media.width, media.height)._asdict())
            got, expected = live.measure(frames.parse(message).decode()), library.measure(picture)
            if got.status == expected.status == Status.OK:
                rows.append((got.a_mm - expected.a_mm, got.b_mm - expected.b_mm, got.state == expected.state))
    return rows


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clips", type=Path, nargs="+")
    rows = np.array([row for clip in parser.parse_args().clips for row in differences_mm(clip)])
    for name, chosen in (("all frames", rows), ("same state", rows[rows[:, 2] == 1])):
        rms, median = np.sqrt(np.mean(chosen**2, axis=0)), np.median(abs(chosen), axis=0)
        print(f"{name} ({len(chosen)}), A and B in mm: RMS {rms[:2].round(2)}, median {median[:2].round(2)}")


if __name__ == "__main__":
    main()
