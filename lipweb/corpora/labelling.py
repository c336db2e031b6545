"""The check's last stage: read every recording's labels, and keep its vowel tokens."""

import math
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from analysis.corpus.labelling import LabelReader, Labels, LabelSettings
from analysis.corpus.records import Problem
from analysis.formats.annotations import read_annotation
from lipweb.corpora import report, tracks
from lipweb.corpora.models import Corpus, Recording
from lipweb.jobs.work import Work

MAX_LISTED = 200  # tiers or unmapped labels; more than that means a wrong tier, not a list to go through
OVERRUN_S = 0.5  # sound, and so its labels, may run this much past the last frame


@dataclass
class Summary:
    """Counts over a corpus: of recordings by tier and alphabet, and of tokens by vowel and by unmapped label."""

    tiers: Counter[str] = field(default_factory=Counter)
    chosen_tiers: Counter[str] = field(default_factory=Counter)
    alphabets: Counter[str] = field(default_factory=Counter)
    vowels: Counter[str] = field(default_factory=Counter)
    unmapped: Counter[str] = field(default_factory=Counter)
    question: dict[str, Any] | None = None

    def add(self, recording: Recording, labels: Labels) -> None:
        self.tiers.update(labels.tier_names)
        self.vowels.update(token.vowel for token in labels.tokens)
        self.unmapped.update(labels.unmapped)
        if labels.alphabet:
            self.chosen_tiers[labels.tier] += 1
            self.alphabets[labels.alphabet] += 1
        if labels.question and not self.question:
            self.question = {"path": recording.path, "duration_s": recording.duration_s}
            self.question["last_time"] = labels.question.last_time

    def as_json(self) -> dict[str, Any]:
        return {
            name: value.most_common(MAX_LISTED) if isinstance(value, Counter) else value
            for name, value in vars(self).items()
        }


def reader_for(corpus: Corpus) -> LabelReader:
    settings = LabelSettings(corpus.tier, corpus.alphabet, corpus.time_unit, corpus.overrides)
    return LabelReader(corpus.open, corpus.language, settings)


def labels_of(recording: Recording, reader: LabelReader | None = None) -> Labels:
    """All of a recording's tiers and tokens, read from its files. Share one `reader_for` between many recordings."""
    is_current = recording.aligned and recording.aligned_digest == recording.words_digest
    aligned = read_annotation(recording.aligned.encode(), "aligned.TextGrid") if is_current else None
    reader = reader or reader_for(recording.corpus)
    return reader.read(recording.source, offset_s=recording.label_offset_s, aligned=aligned)


def refresh_all(corpus: Corpus, work: Work) -> None:
    """Each recording is brought up to date on its own, so doing this twice changes nothing."""
    reader, summary = reader_for(corpus), Summary()
    problems: list[Problem] = []
    recordings = list(corpus.recordings.filter(is_unreadable=False).order_by("path"))
    for done, recording in enumerate(recordings):
        work.report(done / len(recordings))
        labels = refresh(recording, reader)
        summary.add(recording, labels)
        problems += labels.problems + _overrun(recording, labels)
    with transaction.atomic():
        report.replace(corpus, report.Step.LABEL, problems)
        Corpus.objects.filter(pk=corpus.pk).update(label_summary=summary.as_json())


def refresh(recording: Recording, reader: LabelReader) -> Labels:
    labels = reader.read(recording.source, offset_s=recording.label_offset_s)
    before = (recording.token_rows, recording.machine_aligned, recording.words_digest)
    sound = recording.corpus.locate(recording.source.audio).name if recording.source.audio else ""
    recording.words_digest = tracks.fingerprint(repr(labels.words), sound) if labels.words else ""
    if recording.words_digest and recording.aligned_digest == recording.words_digest:
        labels = labels_of(recording, reader)
    recording.tokens, recording.machine_aligned = labels.tokens, labels.machine_aligned
    if before != (recording.token_rows, recording.machine_aligned, recording.words_digest):
        with transaction.atomic():
            names = ("token_rows", "token_count", "machine_aligned", "words_digest")
            Recording.objects.filter(pk=recording.pk).update(**{name: getattr(recording, name) for name in names})
            tracks.refresh_token_values(recording)
            if before[2] != recording.words_digest:
                report.note(recording, report.Step.ALIGN, None)
    return labels


def _overrun(recording: Recording, labels: Labels) -> list[Problem]:
    last_s = max((token.start_s for token in labels.tokens), default=0)
    if last_s <= (recording.duration_s or math.inf) + OVERRUN_S:
        return []
    message = _("Its labels run to %(labels).1f s, but it lasts %(video).1f s.")
    cure = _("Check that they are its own, and check the time unit and the label offset.")
    return [Problem(recording.path, message % {"labels": last_s, "video": recording.duration_s}, cure)]
