"""The labels shown under a recording's curves."""

from functools import lru_cache

from analysis.formats.annotations import Interval
from lipweb.corpora.labelling import labels_of
from lipweb.corpora.models import Recording
from lipweb.corpora.tracks import fingerprint

MAX_LABELS = 500  # in one part; five seconds hold under a hundred phones
MAX_LABEL_LENGTH = 200

Label = tuple[float, float, str, bool]  # start, end, text, and whether it is a vowel


def labels_between(recording: Recording, start_s: float, end_s: float) -> list[Label]:
    found = [label for label in _labels(recording, _version(recording)) if label[1] >= start_s and label[0] < end_s]
    return [(start, min(end, end_s), text, is_vowel) for start, end, text, is_vowel in found[:MAX_LABELS]]


def _version(recording: Recording) -> str:
    corpus = recording.corpus
    files = list(corpus.files.filter(path__in=recording.source.annotations).values_list("sha256"))
    choices = (corpus.language, corpus.tier, corpus.alphabet, corpus.time_unit, corpus.overrides)
    return fingerprint(files, choices, recording.source_fields, recording.label_offset_s, recording.aligned_digest)


@lru_cache(maxsize=4)  # an hour's labels take most of a second to read, and are asked for every few seconds
def _labels(recording: Recording, version: str) -> list[Label]:
    labels = labels_of(recording)
    vowels = {Interval(token.start_s, token.end_s, token.label) for token in labels.tokens}
    shown = [item._replace(label=item.label.strip()) for item in labels.shown.labelled] if labels.shown else []
    return [(item.start_s, item.end_s, item.label[:MAX_LABEL_LENGTH], item in vowels) for item in shown]
