import uuid
from typing import Any, NamedTuple

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lipweb.caseload.models import Patient
from lipweb.corpora.models import Corpus, Recording
from lipweb.lipreading.choices import Kind, Show, Sound

JSON_FORMAT = 1  # of stimuli, looks and an experiment's list


class Release(models.Model):
    """Lets every user see and hear a corpus's items."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="teaching_release")
    released_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.corpus)


class Item(models.Model):
    """See `analysis.lipreading.items`. Its frames are rows of the recording's track."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="items", db_index=False)
    recording = models.ForeignKey(Recording, models.CASCADE, related_name="+")
    version = models.CharField(max_length=16)  # of the recording and its labels, when it was found
    kind = models.CharField(max_length=10, choices=Kind)
    label = models.CharField(max_length=60)
    look = models.TextField()
    first_frame = models.IntegerField()
    stop_frame = models.IntegerField()
    has_sound = models.BooleanField()

    class Meta:
        indexes = (models.Index(fields=("release", "kind", "label")),)

    def __str__(self) -> str:
        return self.label


class Stimulus(NamedTuple):
    """All that makes one clip. It stays on the server. `seed` picks the noise, and the model mouth's exact shape."""

    label: str
    seed: int
    recording_id: int | None = None
    version: str = ""
    first_frame: int = 0
    stop_frame: int = 0


class Setup(models.Model):
    """What is asked, of whom and with what sound. It has no key to a corpus, so that results outlive one."""

    source = models.CharField(max_length=32)  # see `sources`
    language = models.CharField(max_length=16)
    kind = models.CharField(max_length=10, choices=Kind)
    sound = models.CharField(max_length=8, choices=Sound)
    snr_db = models.SmallIntegerField(null=True)  # of noise
    json_format = models.PositiveSmallIntegerField(default=JSON_FORMAT)

    class Meta:
        abstract = True

    @property
    def setup(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("source", "language", "kind", "sound", "snr_db")}

    @property
    def is_modelled(self) -> bool:
        return self.source.startswith("model:")

    @property
    def sound_name(self) -> str:
        if self.snr_db is None:
            return self.get_sound_display()
        return _("Noise at %s dB") % str(self.snr_db).replace("-", "−")


class Assignment(Setup):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="lipreading_assignments")
    show = models.CharField(max_length=10, choices=Show)
    length = models.PositiveSmallIntegerField()
    days_per_week = models.PositiveSmallIntegerField()
    message = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return _("Lipreading: %s") % self.get_kind_display()


class Experiment(Setup):
    """Nothing but `is_open` changes once it is made."""

    name = models.CharField(max_length=100)
    looks = models.JSONField()  # of the labels that are offered for every item
    items = models.JSONField()  # in order: a view, then the fields of a Stimulus
    is_synthetic = models.BooleanField()
    is_open = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lipreading:experiment", args=[self.pk])

    @property
    def shows(self) -> list[Show]:
        used = {item[0] for item in self.items}
        return [show for show in Show if show in used]


class Run(Setup):
    """One person's drill, or their part in an experiment."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="lipreading_runs")
    show = models.CharField(max_length=10, choices=Show, blank=True)  # in an experiment, each item has its own
    length = models.PositiveSmallIntegerField()
    assignment = models.ForeignKey(Assignment, models.SET_NULL, null=True, related_name="runs")
    experiment = models.ForeignKey(Experiment, models.CASCADE, null=True, related_name="runs")
    participant = models.PositiveIntegerField(null=True)  # all that an admin sees of who it was
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("experiment", "user"), name="take_part_once"),)

    def __str__(self) -> str:
        return str(self.experiment) if self.experiment else f"{self.get_kind_display()}: {self.get_show_display()}"

    def get_absolute_url(self) -> str:
        return reverse("lipreading:run", args=[self.pk])


class Question(models.Model):
    """An experiment's question holds no answer until it is over, since its participant can download this row."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="questions", db_index=False)
    position = models.PositiveSmallIntegerField()
    show = models.CharField(max_length=10, choices=Show)
    stimulus_fields = models.JSONField(null=True)
    looks = models.JSONField(null=True)  # of the labels offered
    shown_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True)
    said = models.CharField(max_length=60, blank=True)
    said_look = models.TextField(blank=True)
    picked = models.CharField(max_length=60, blank=True)
    outcome = models.CharField(max_length=12, blank=True)  # see `analysis.lipreading.drills.Outcome`
    response_ms = models.PositiveIntegerField(null=True)  # in an experiment, from the end of the second play

    class Meta:
        constraints = (models.UniqueConstraint(fields=("run", "position"), name="one_question_per_position"),)

    def __str__(self) -> str:
        return f"Question {self.position + 1}"

    @property
    def stimulus(self) -> Stimulus:
        experiment = self.run.experiment
        return Stimulus(*(experiment.items[self.position][1:] if experiment else self.stimulus_fields or ()))

    @property
    def offered(self) -> dict[str, str]:
        """Each label's look."""
        return dict(self.run.experiment.looks if self.run.experiment else self.looks or {})
