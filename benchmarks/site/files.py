"""The folders that the commands and jobs are given."""

import shutil
from pathlib import Path

from analysis.formats.annotations import Interval, Tier, format_textgrid, read_annotation
from benchmarks.common import grid_clips

CLIP_S = 3


def lay_out(folder: Path, count: int) -> None:
    """`clips` has phone labels and a table of made-up truth, `spoken` only transcripts, and one file all the phones."""
    (clips := folder / "clips").mkdir()
    (spoken := folder / "spoken").mkdir()
    truth, phones = ["file,frame,a_px,b_px"], []
    for number, video in enumerate(grid_clips(count)):
        labels = video.with_suffix(".TextGrid")
        for file, target in ((video, clips), (labels, clips), (video, spoken)):
            shutil.copy(file, target)
        tiers = {tier.name: tier.labelled for tier in read_annotation(labels.read_bytes(), labels.name)}
        (spoken / f"{video.stem}.txt").write_text(" ".join(word.label for word in tiers["words"]))
        truth.append(f"{video.name},40,30,8")
        offset_s = number * CLIP_S
        phones += [Interval(offset_s + start_s, offset_s + end_s, label) for start_s, end_s, label in tiers["phones"]]
    (clips / "truth.csv").write_text("\n".join(truth))
    (folder / "all.TextGrid").write_text(format_textgrid([Tier("phones", phones)]))
