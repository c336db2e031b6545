"""Where items come from: a released corpus, with the key `corpus:ID`, or the model mouth, `model:LANGUAGE`."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from django.db.models import Count, QuerySet
from django.utils.translation import gettext as _

from analysis.errors import InputError
from analysis.phonetics.vowels import vowel_sets
from lipweb.corpora.models import Recording
from lipweb.corpora.tracks import fingerprint, load_track
from lipweb.lipreading.choices import Sound
from lipweb.lipreading.models import Item, Release, Setup, Stimulus
from lipweb.practice.wording import language_name

METHOD = "default"  # whose track places the views
SEEDS = 2**31


def version_of(recording: Recording) -> str:
    """Changes with anything that could make an item's answer or its frames wrong."""
    paths = [*recording.source.annotations, recording.source.audio]
    files = sorted(recording.corpus.files.filter(path__in=paths).values_list("sha256", flat=True))
    return fingerprint(
        recording.sha256, files, recording.token_rows, recording.label_offset_s, recording.reader_options
    )


@dataclass
class ModelSource:
    language: str
    has_sound = False
    is_synthetic = True

    @property
    def key(self) -> str:
        return f"model:{self.language}"

    @property
    def name(self) -> str:
        return _("Drawn model mouth (%s)") % language_name(vowel_sets()[self.language].name)

    def looks(self, setup: Setup) -> dict[str, str]:
        from analysis.lipreading.items import Kind
        from analysis.lipreading.model import model_items

        return {item.label: item.look for item in model_items(self.language, Kind(setup.kind))}

    def stimuli(self, setup: Setup, label: str, chance: random.Random) -> Iterator[Stimulus]:
        while True:
            yield Stimulus(label, chance.randrange(SEEDS))

    def write(self, path: Path, setup: Setup, stimulus: Stimulus, show: str) -> float:
        from analysis.lipreading import clips, items, model, views

        script = model.model_script(self.language, items.Kind(setup.kind), stimulus.label, random.Random(stimulus.seed))
        return clips.write_item(path, model.model_pictures(script, views.Show(show)))


@dataclass
class CorpusSource:
    release: Release

    @property
    def key(self) -> str:
        return f"corpus:{self.release.pk}"

    @property
    def language(self) -> str:
        return self.release.corpus.vowels.code

    @property
    def name(self) -> str:
        corpus = self.release.corpus
        notes = [language_name(corpus.vowels.name), *([_("synthetic")] if corpus.is_synthetic else [])]
        return f"{corpus.name} ({', '.join(notes)})"

    @property
    def is_synthetic(self) -> bool:
        return self.release.corpus.is_synthetic

    @property
    def has_sound(self) -> bool:
        return self.release.items.filter(has_sound=True).exists()

    def looks(self, setup: Setup) -> dict[str, str]:
        """Commonest label first. A word that is said in several ways has its commonest look."""
        looks: dict[str, str] = {}
        counted = self._items(setup).values_list("label", "look").annotate(count=Count("*"))
        for label, look, _count in counted.order_by("-count", "label"):
            looks.setdefault(label, look)
        return looks

    def stimuli(self, setup: Setup, label: str, chance: random.Random) -> Iterator[Stimulus]:
        """In random order. The items of a recording that has changed since its release are dropped."""
        ids = list(self._items(setup).filter(label=label).values_list("pk", flat=True))
        for pk in chance.sample(ids, len(ids)):
            item = Item.objects.select_related("recording__corpus").filter(pk=pk).first()
            if item and item.version == version_of(item.recording):
                seed = chance.randrange(SEEDS)
                yield Stimulus(label, seed, item.recording_id, item.version, item.first_frame, item.stop_frame)
            elif item:
                self.release.items.filter(recording=item.recording).delete()

    def write(self, path: Path, setup: Setup, stimulus: Stimulus, show: str) -> float:
        import numpy as np

        from analysis.formats.clips import SOUND_RATE_HZ
        from analysis.lipreading import clips, noise, views
        from lipweb.dashboards.pictures import sound_file

        recording = self.release.corpus.recordings.filter(pk=stimulus.recording_id or 0).first()
        track = recording and recording.tracks.filter(method=METHOD).first()
        if not (recording and track) or version_of(recording) != stimulus.version:
            raise InputError(_("This item's recording has been changed or removed. Go on to the next."))
        frames = load_track(track, clips.TRACK_COLUMNS, start=stimulus.first_frame, stop=stimulus.stop_frame)
        sound = None
        if setup.sound != Sound.OFF:
            speech = clips.recorded_speech(sound_file(recording), frames)
            sound = noise.for_playing(speech, SOUND_RATE_HZ, setup.snr_db, np.random.default_rng(stimulus.seed))
        with recording.open_media() as media:
            return clips.write_item(path, clips.recorded_pictures(media, frames, views.Show(show)), sound)

    def _items(self, setup: Setup) -> QuerySet[Item]:
        items = self.release.items.filter(kind=setup.kind)
        return items if setup.sound == Sound.OFF else items.filter(has_sound=True)


Source = ModelSource | CorpusSource


def sources() -> dict[str, Source]:
    """Recorded speakers come first, as they are what a learner will meet."""
    releases = Release.objects.select_related("corpus").order_by("corpus__is_synthetic", "corpus__name")
    found: list[Source] = [*map(CorpusSource, releases), *map(ModelSource, vowel_sets())]
    return {source.key: source for source in found}


def source_of(setup: Setup) -> Source:
    if source := sources().get(setup.source):
        return source
    raise InputError(_("These recordings are no longer released for teaching. Please choose another drill."))
