"""Where a corpus's vowels lie among the starter targets, in each speaker's resting widths.

python -m benchmarks.starter_targets CORPUS_DIR --language en
"""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path

import numpy as np

from analysis.corpus.labelling import LabelReader
from analysis.corpus.paths import list_folder
from analysis.corpus.records import Source
from analysis.corpus.scanning import scan_corpus
from analysis.phonetics.vowels import VowelSet, vowel_set
from analysis.pipeline import measure

LEAST_S = 0.08  # a shorter vowel has no time to take its shape
Shapes = dict[str, list[tuple[float, float]]]  # by IPA symbol


def speaker_shapes(root: Path, sources: list[Source], reader: LabelReader) -> Shapes:
    """A and B at the middle of each vowel. Resting width is the median over closed frames, or else the most closed."""
    middles, tracks = [], []
    for source in sources:
        frames = measure(root / source.path).frames
        frames = frames[frames["status"] == "ok"]
        tracks.append(frames)
        for token in reader.read(source).tokens:
            inside = frames[(frames["time_s"] >= token.start_s) & (frames["time_s"] < token.end_s)]
            if len(inside) and token.end_s - token.start_s >= LEAST_S:
                middles.append((token.vowel, inside[len(inside) // 2]))
    frames = np.concatenate(tracks)
    resting = frames[frames["b_mm"] <= np.percentile(frames["b_mm"], 5)]
    resting_width = np.median(resting["outer_width_mm"] / resting["eye_width_mm"])
    shapes: Shapes = defaultdict(list)
    for ipa, frame in middles:
        unit_mm = resting_width * frame["eye_width_mm"]
        shapes[ipa].append((frame["a_mm"] / unit_mm, frame["b_mm"] / unit_mm))
    return shapes


def report(shapes: Shapes, vowels: VowelSet) -> None:
    print("vowel tokens  median A, B  upper quartile  share inside each target (* its own)")
    for vowel in vowels.vowels:
        if found := shapes.get(vowel.ipa):
            (a, b), (upper_a, upper_b) = np.percentile(found, (50, 75), axis=0)
            line = f"{vowel.ipa:5} {len(found):6}   {a:.2f} {b:.2f}     {upper_a:.2f} {upper_b:.2f}  "
            for group, target in vowels.groups.items():
                share = np.mean([target.distance(*shape) <= 1 for shape in found])
                line += f"  {'*' * (group == vowel.group)}{group} {share:.0%}"
            print(line)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--language", default="en")
    parser.add_argument("--clips", type=int, default=40, help="at most, of each speaker")
    options = parser.parse_args()
    root, vowels = options.corpus, vowel_set(options.language)
    scan = scan_corpus(list_folder(root), lambda path: (root / path).open("rb"), language=vowels.code)
    reader = LabelReader(lambda path: (root / path).open("rb"), vowels.code)
    shapes: Shapes = defaultdict(list)
    for speaker in scan.speakers:
        sources = [source for source in scan.sources if source.speaker == speaker]
        evenly = sources[:: max(1, len(sources) // options.clips)][: options.clips]
        for ipa, found in speaker_shapes(root, evenly, reader).items():
            shapes[ipa] += found
    report(shapes, vowels)


if __name__ == "__main__":
    main()
