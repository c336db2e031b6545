"""A corpus's figures, from the summaries on its tracks' rows. No track file is opened."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count, Sum

from analysis.arrays import Floats
from analysis.evaluating.ellipses import Spread, gaussian_spread
from analysis.phonetics.vowels import Vowel
from lipweb.corpora.models import Corpus, Speaker, Track
from lipweb.dashboards.wording import listed, note_for

MAX_POINTS = 3000  # on a plane; more only hide each other. Ellipses and means use every token.
MIN_GROUP_POINTS = 50  # so that sampling does not wipe out a rare vowel
# The columns of a token's row.
WHERE, CORRECTED, RAW = slice(0, 2), slice(2, 4), slice(4, 6)


class VowelRow(NamedTuple):
    vowel: Vowel
    tokens: int
    corrected: Spread
    raw: Spread
    recording_id: int  # with `time_s`, the token nearest to the mean
    time_s: float


@dataclass
class Overview:
    """One method's results. `shapes` has rows of recording id, time, A, B, raw A and raw B, by vowel."""

    corpus: Corpus
    recordings: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    tokens: Counter[str] = field(default_factory=Counter)
    shapes: dict[str, Floats] = field(default_factory=dict)

    @property
    def frames(self) -> int:
        return self.statuses.total()

    @property
    def token_count(self) -> int:
        return self.tokens.total()

    @property
    def measured_percent(self) -> float:
        return 100 * self.statuses["ok"] / max(self.frames, 1)

    def reasons(self) -> list[tuple[str, int, float]]:
        """Why frames have no value, with how many and what percentage."""
        missed = [(status, count) for status, count in self.statuses.most_common() if status != "ok"]
        return [(note_for(status), count, 100 * count / self.frames) for status, count in missed]

    def vowel_rows(self) -> list[VowelRow]:
        rows = []
        for vowel in self.corpus.vowels.vowels:
            if (shapes := self.shapes.get(vowel.ipa)) is not None:
                corrected, raw = gaussian_spread(shapes[:, CORRECTED]), gaussian_spread(shapes[:, RAW])
                recording_id, time_s = shapes[np.hypot(*(shapes[:, CORRECTED] - corrected.mean).T).argmin(), WHERE]
                rows.append(VowelRow(vowel, len(shapes), corrected, raw, int(recording_id), float(time_s)))
        return rows

    def figures(self, group_by: str) -> dict[str, Any]:
        """What frontend/dashboards/corpus.js draws. `group_by` is "vowel" or "viseme"."""
        vowels = [vowel for vowel in self.corpus.vowels.vowels if self.tokens[vowel.ipa]]
        groups = defaultdict(list)
        for vowel in vowels:
            if vowel.ipa in self.shapes:
                groups[vowel.viseme if group_by == "viseme" else vowel.ipa].append(self.shapes[vowel.ipa])
        everything = np.concatenate([np.empty((0, 6)), *self.shapes.values()])
        share = MAX_POINTS / max(len(everything), 1)
        names = self.corpus.vowels.visemes if group_by == "viseme" else [item.ipa for item in self.corpus.vowels.vowels]
        return {
            "groups": [_group(name, names.index(name), np.concatenate(rows), share) for name, rows in groups.items()],
            "most": listed(np.maximum(everything[:, CORRECTED], everything[:, RAW]).max(axis=0, initial=1)),
            "counts": [(item.ipa, self.tokens[item.ipa], len(self.shapes.get(item.ipa, ()))) for item in vowels],
            "isSample": share < 1,
        }


def overview_of(corpus: Corpus, method: str, speaker: Speaker | None) -> Overview:
    tracks = Track.objects.filter(recording__corpus=corpus, method=method)
    if speaker:
        tracks = tracks.filter(recording__speaker=speaker)
    found, shapes, unmeasured = Overview(corpus), defaultdict[str, list[float]](list), Counter[str]()
    rows = tracks.order_by("pk").values_list("recording", "status_counts", "token_values")
    for recording_id, statuses, tokens in rows.iterator():
        found.recordings += 1
        found.statuses.update(statuses)
        for vowel, frame, time_s, a, b, raw_a, raw_b in tokens:
            if frame is None:
                unmeasured[vowel] += 1
            else:  # in one flat list, as a list per token would keep the garbage collector busy
                shapes[vowel] += (recording_id, time_s, a, b, raw_a, raw_b)
    found.shapes = {vowel: np.array(values, float).reshape(-1, 6) for vowel, values in shapes.items()}
    found.tokens = unmeasured + Counter({vowel: len(values) for vowel, values in found.shapes.items()})
    return found


def _group(name: str, series: int, shapes: Floats, share: float) -> dict[str, Any]:
    shown = np.random.default_rng(0).permutation(shapes)[: max(round(len(shapes) * share), MIN_GROUP_POINTS)]

    def cloud(columns: slice) -> dict[str, Any]:
        spread = gaussian_spread(shapes[:, columns])
        a, b = listed(shown[:, columns].T)
        return {"a": a, "b": b, "mean": listed(spread.mean), "ellipse": listed(spread.outline.T)}

    frames = [(int(recording_id), time_s) for recording_id, time_s in shown[:, WHERE].tolist()]
    return {"name": name, "series": series, "frames": frames, "corrected": cloud(CORRECTED), "raw": cloud(RAW)}


def speaker_rows(speakers: list[Speaker], method: str) -> list[dict[str, Any]]:
    counts = Speaker.objects.filter(pk__in=[speaker.pk for speaker in speakers])
    recordings = counts.values_list("pk").annotate(count=Count("recordings"), tokens=Sum("recordings__token_count"))
    tracks = Track.objects.filter(recording__speaker__in=speakers, method=method).values_list("recording__speaker")
    frames = {pk: sums for pk, *sums in tracks.annotate(ok=Sum("measured_frames"), all=Sum("frames"))}
    totals = {pk: {"recordings": count, "tokens": tokens or 0} for pk, count, tokens in recordings}
    percents = {pk: 100 * measured / max(total, 1) for pk, (measured, total) in frames.items()}
    return [{"speaker": speaker, **totals[speaker.pk], "percent": percents.get(speaker.pk)} for speaker in speakers]


def measured_methods(corpus: Corpus) -> list[str]:
    """Those with any track, the corpus's own first."""
    names = Track.objects.filter(recording__corpus=corpus).values_list("method", flat=True).distinct()
    return sorted(names, key=lambda name: (name != corpus.method, name))
