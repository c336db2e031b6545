"""From a corpus's measured vowels to a set of targets that learners can pick."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from analysis.arrays import Floats
from analysis.classifying.targets import practice_groups
from analysis.coaching.calibration import USUAL_RESTING_WIDTH
from analysis.phonetics.vowels import Target
from lipweb.accounts.models import User
from lipweb.classifiers.models import PublishedTargets
from lipweb.corpora.models import Corpus, Recording, Speaker, Track
from lipweb.corpora.tracks import fingerprint, load_track
from lipweb.practice.target_sets import TargetSet

MOST_TRACKS = 500  # spread over the corpus; more would slow the page without moving a median
MOST_POINTS = 150  # drawn for each group
MOST_GROUP_NAME = 32  # as practice stores it
LEAST_GROUPS = 2


class Preview:
    """The targets that some recordings would give."""

    def __init__(self, corpus: Corpus, recordings: QuerySet[Recording]) -> None:
        self.corpus = corpus
        self.assumed_widths = 0  # speakers whose lips never close
        self._shapes: dict[str, list[Floats]] = {vowel.ipa: [] for vowel in corpus.vowels.practised}
        self.speakers = sorted(
            [one.sex, one.age_group] for one, own in self._tracks(recordings).items() if self._add(own)
        )
        self.groups = practice_groups({ipa: np.reshape(own, (-1, 2)) for ipa, own in self._shapes.items()})
        kept = {ipa for group in self.groups for ipa in group.vowels}
        self.left_out = {ipa: len(own) for ipa, own in self._shapes.items() if ipa not in kept}

    @property
    def can_publish(self) -> bool:
        return len(self.groups) >= LEAST_GROUPS

    @property
    def lacks_details(self) -> bool:
        return not any(map(any, self.speakers))

    @property
    def description(self) -> str:
        return describe(self.speakers, self.corpus.is_synthetic)

    @property
    def digest(self) -> str:
        """By which a form shows that these very targets were previewed."""
        return fingerprint(self.speakers, self._stored_groups())

    def publish(self, name: str) -> PublishedTargets:
        return self.corpus.published_targets.create(name=name, speakers=self.speakers, groups=self._stored_groups())

    def figure(self) -> dict[str, Any]:
        groups = [
            {
                "name": group_name(vowels),
                **asdict(target),
                "points": points[:: len(points) // MOST_POINTS + 1].round(3).T.tolist(),
            }
            for vowels, target, points in self.groups
        ]
        return {"groups": groups, "starters": [asdict(target) for target in self.corpus.vowels.groups.values()]}

    def _stored_groups(self) -> list[dict[str, Any]]:
        return [{"vowels": group.vowels, "target": asdict(group.target)} for group in self.groups]

    def _tracks(self, recordings: QuerySet[Recording]) -> dict[Speaker, list[Track]]:
        tracks = Track.objects.filter(recording__in=recordings, method=self.corpus.method, measured_frames__gt=0)
        keys = list(tracks.order_by("recording__path").values_list("pk", flat=True))
        chosen = Track.objects.filter(pk__in=np.random.default_rng(0).permutation(keys)[:MOST_TRACKS].tolist())
        own = defaultdict(list)
        for track in chosen.select_related("recording__speaker", "recording__corpus").order_by("pk"):
            own[track.recording.speaker].append(track)
        return own

    def _add(self, tracks: list[Track]) -> bool:
        """One speaker's tokens, if there are any. Lengths go through the width across the eyes, as in practice."""
        closed_widths, tokens = [], []
        for track in tracks:
            frames = load_track(track, ("state", "outer_width_mm", "eye_width_mm"))
            eye_width_mm = float(np.nanmedian(frames["eye_width_mm"]))
            closed_widths += (frames["outer_width_mm"][frames["state"] == "closed"] / eye_width_mm).tolist()
            measured = (row for row in track.token_values if row[1] is not None and row[0] in self._shapes)
            tokens += [(vowel, np.array([a_mm, b_mm]) / eye_width_mm) for vowel, _, _, a_mm, b_mm, *_ in measured]
        resting_width = np.median(closed_widths) if closed_widths else USUAL_RESTING_WIDTH
        self.assumed_widths += bool(tokens and not closed_widths)
        for vowel, shape in tokens:
            self._shapes[vowel].append(shape / resting_width)
        return bool(tokens)


def group_name(vowels: Sequence[str]) -> str:
    return f"/{' '.join(vowels)[: MOST_GROUP_NAME - 2]}/"


def describe(speakers: list[list[str]], is_synthetic: bool) -> str:
    """Such as "3 speakers; 2 female, 1 male; adult"."""
    words = {"female": _("female"), "male": _("male")}
    parts = [ngettext("%d speaker", "%d speakers", len(speakers)) % len(speakers)]
    for index, unknown in enumerate((_("sex not known"), _("age not known"))):
        counts = Counter(words.get(one[index], one[index]) or unknown for one in speakers).most_common()
        parts.append(", ".join(f"{count} {word}" if len(counts) > 1 else word for word, count in counts))
    return "; ".join([*parts, _("synthetic")] if is_synthetic else parts)


def offer(published: PublishedTargets) -> TargetSet:
    named = {group_name(group["vowels"]): group for group in published.groups}
    return TargetSet(
        key=f"corpus-{published.pk}",
        name=published.name,
        description=describe(published.speakers, published.corpus.is_synthetic),
        groups={name: Target(**group["target"]) for name, group in named.items()},
        vowels={ipa: name for name, group in named.items() for ipa in group["vowels"]},
    )


def target_sets(user: User, language: str) -> list[TargetSet]:
    return [offer(one) for one in PublishedTargets.objects.filter(corpus__language=language).select_related("corpus")]
