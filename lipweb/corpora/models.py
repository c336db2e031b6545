import math
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from analysis.corpus.records import Source, Token
from analysis.phonetics.vowels import VowelSet, vowel_set

if TYPE_CHECKING:
    from analysis.formats.media import Media

MAX_PATH_LENGTH = 600  # within what PostgreSQL can index, in any script
MAX_SUFFIX_LENGTH = 12


class Corpus(models.Model):
    name = models.CharField(_("name"), max_length=100)
    language = models.CharField(_("language"), max_length=10)
    is_synthetic = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    method = models.CharField(max_length=60, default="default")  # the last one chosen; new recordings get it too
    # The admin's choices for labels. Blank leaves one to lipweb.
    tier = models.TextField(blank=True)
    alphabet = models.CharField(max_length=20, blank=True)
    time_unit = models.CharField(max_length=20, blank=True)
    overrides = models.JSONField(default=dict)  # from a label to a vowel's IPA, or to "" for no vowel
    # What the last check found.
    truth_tables = models.JSONField(default=list)  # paths
    label_summary = models.JSONField(default=dict)  # see labelling.Summary

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpora:corpus", args=[self.pk])

    @property
    def folder(self) -> Path:
        """Holds all of the corpus's files, and is deleted with it."""
        return settings.DATA_DIR / "corpora" / str(self.pk)

    @property
    def scope(self) -> str:
        """The scope of its jobs."""
        return f"corpus:{self.pk}"

    @property
    def vowels(self) -> VowelSet:
        return vowel_set(self.language)

    def location(self, sha256: str, path: str) -> Path:
        """Where content is stored. Of the user's name for it only a plain suffix is kept, which readers go by."""
        suffix = PurePosixPath(path).suffix.lower()
        is_plain = suffix[1:].isalnum() and len(suffix) <= MAX_SUFFIX_LENGTH
        return self.folder / "files" / sha256[:2] / (sha256 + suffix * is_plain)

    def locate(self, path: str) -> Path:
        """Where the file that has this path in the corpus is stored."""
        sha256 = self.files.filter(path=path).values_list("sha256", flat=True).first()
        if sha256 is None:
            raise FileNotFoundError(2, "it was removed", path)
        return self.location(sha256, path)

    def open(self, path: str) -> IO[bytes]:
        return self.locate(path).open("rb")


class StoredFile(models.Model):
    """A path in the corpus. Paths with the same content share one copy on disk."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="files", db_index=False)
    path = models.CharField(max_length=MAX_PATH_LENGTH)
    sha256 = models.CharField(max_length=64)
    size = models.BigIntegerField()
    modified_ms = models.BigIntegerField(null=True)  # on the sender's disk; spares sending the same file again

    class Meta:
        constraints = (models.UniqueConstraint(fields=("corpus", "path"), name="one_file_per_path"),)

    def __str__(self) -> str:
        return self.path


class Upload(models.Model):
    """A file on its way in. What has arrived of it is at `location`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="uploads", db_index=False)
    path = models.CharField(max_length=MAX_PATH_LENGTH)
    size = models.BigIntegerField()
    modified_ms = models.BigIntegerField()
    is_complete = models.BooleanField(default=False)
    sha256 = models.CharField(max_length=64, blank=True)  # noted before the file is moved into the store

    class Meta:
        indexes = (models.Index(fields=("corpus", "path")),)

    def __str__(self) -> str:
        return self.path

    @property
    def location(self) -> Path:
        return self.corpus.folder / "incoming" / str(self.pk)

    @property
    def received(self) -> int:
        if self.is_complete:
            return self.size
        return self.location.stat().st_size if self.location.exists() else 0


class Speaker(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="speakers")
    name = models.TextField()
    sex = models.TextField(blank=True)
    age_group = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


class SpeakerFit(models.Model):
    """What a method has learnt of a speaker."""

    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="fits", db_index=False)
    method = models.CharField(max_length=60)
    fingerprint = models.CharField(max_length=16)  # of what would call for a new fit
    fit = models.JSONField(null=True)  # in its own versioned format; null if no face was found

    class Meta:
        constraints = (models.UniqueConstraint(fields=("speaker", "method"), name="one_fit_per_method"),)

    def __str__(self) -> str:
        return f"{self.speaker} ({self.method})"


class RecordingQuerySet(models.QuerySet["Recording"]):
    def measurable(self) -> "RecordingQuerySet":
        """The videos and stills that have been opened without fault."""
        return self.filter(width__isnull=False)


class Recording(models.Model):
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="recordings", db_index=False)
    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="recordings")
    path = models.CharField(max_length=MAX_PATH_LENGTH)
    sha256 = models.CharField(max_length=64)
    kind = models.CharField(max_length=10)  # "video", "still" or "cloud"
    # The admin's corrections to what the files say.
    field_order = models.CharField(max_length=12, blank=True)
    pixel_aspect = models.FloatField(null=True, blank=True)
    label_offset_s = models.FloatField(default=0)
    # From opening it. All null until then, and if it cannot be opened.
    width = models.IntegerField(null=True)
    height = models.IntegerField(null=True)
    duration_s = models.FloatField(null=True)
    rate_hz = models.FloatField(null=True)
    is_unreadable = models.BooleanField(default=False)
    # From its labels.
    token_count = models.IntegerField(default=0)
    machine_aligned = models.BooleanField(default=False)
    words_digest = models.CharField(max_length=64, blank=True)  # of the words and sound to align, if any
    aligned_digest = models.CharField(max_length=64, blank=True)  # the same, when `aligned` was made
    source_fields = models.JSONField()
    token_rows = models.JSONField(default=list)
    aligned = models.TextField(blank=True)  # a TextGrid

    objects = RecordingQuerySet.as_manager()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("corpus", "path"), name="one_recording_per_path"),)

    def __str__(self) -> str:
        return self.path

    def get_absolute_url(self) -> str:
        return reverse("dashboards:recording", args=[self.corpus_id, self.pk])

    @property
    def location(self) -> Path:
        return self.corpus.location(self.sha256, self.path)

    @property
    def source(self) -> Source:
        """Its companion files and what the manifest says of it."""
        return Source.from_dict(self.source_fields)

    @property
    def tokens(self) -> list[Token]:
        """JSON has no infinity, so a whole file's label is stored with no end."""
        return [
            Token(start_s, math.inf if end_s is None else end_s, *rest) for start_s, end_s, *rest in self.token_rows
        ]

    @tokens.setter
    def tokens(self, tokens: list[Token]) -> None:
        self.token_rows = [[token.start_s, None if token.is_whole else token.end_s, *token[2:]] for token in tokens]
        self.token_count = len(tokens)

    @property
    def reader_options(self) -> dict[str, Any]:
        return {"field_order": self.field_order or None, "pixel_aspect": self.pixel_aspect}

    def open_media(self) -> "Media":
        from analysis.formats.media import open_media

        return open_media(self.location, **self.reader_options)


class Track(models.Model):
    """One method's measurements of one recording. The frames are in a Parquet file: see `tracks.load_track`."""

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="tracks", db_index=False)
    method = models.CharField(max_length=60)
    version = models.CharField(max_length=20)
    parameters = models.JSONField()
    fingerprint = models.CharField(max_length=16)  # of all that decides the result
    made_at = models.DateTimeField(auto_now=True)
    frames = models.IntegerField()
    measured_frames = models.IntegerField()
    status_counts = models.JSONField()
    # For each of the recording's tokens: vowel, frame, time_s, a_mm, b_mm, raw_a_mm, raw_b_mm. Null if not measured.
    token_values = models.JSONField()

    class Meta:
        constraints = (models.UniqueConstraint(fields=("recording", "method"), name="one_track_per_method"),)

    def __str__(self) -> str:
        return f"{self.recording} ({self.method})"

    @property
    def location(self) -> Path:
        return self.recording.corpus.folder / "tracks" / self.file_name(self.recording_id, self.fingerprint)

    @staticmethod
    def file_name(recording_id: int, fingerprint: str) -> str:
        return f"{recording_id}-{fingerprint}.parquet"


class Problem(models.Model):
    """A line of the check report. Each step replaces its own lines when it runs again."""

    class Step(models.TextChoices):
        STORE = "store"
        PAIR = "pair"
        OPEN = "open"
        LABEL = "label"
        ALIGN = "align"
        MEASURE = "measure"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="problems", db_index=False)
    step = models.CharField(max_length=10, choices=Step)
    path = models.CharField(max_length=MAX_PATH_LENGTH)
    message = models.TextField()
    cure = models.TextField(blank=True)

    class Meta:
        indexes = (models.Index(fields=("corpus", "path")),)

    def __str__(self) -> str:
        return f"{self.path}: {self.message} {self.cure}".strip()
