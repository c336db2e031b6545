from typing import TYPE_CHECKING

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.corpora.models import Corpus, Recording
from lipweb.jobs.models import Job

if TYPE_CHECKING:
    from analysis.evaluating.truth import Truth

TIME_DECIMALS = 4


class Mark(models.Model):
    """The true inner lips on one frame, or a frame that waits for them."""

    class State(models.TextChoices):
        WAITING = "waiting", _("To mark")
        MARKED = "marked", _("Marked")
        SKIPPED = "skipped", _("Skipped")

    class Origin(models.TextChoices):
        EDITOR = "editor", _("Editor")
        TABLE = "table", _("Table")
        POINTS = "points", _("Points file")
        MASK = "mask", _("Mask")

    recording = models.ForeignKey(Recording, models.CASCADE, related_name="marks", db_index=False)
    frame = models.IntegerField()
    time_s = models.FloatField()
    field_order = models.CharField(max_length=12, blank=True)  # the recording's then; another shows other frames
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.EDITOR)
    for_fitting = models.BooleanField(default=False)  # methods may learn from it, so evaluations leave it out
    # Points as shares of the frame's width and height, which hold when its pixel aspect is corrected. None if closed.
    outline = models.JSONField(null=True)
    # With no outline, the sizes alone.
    a = models.FloatField(default=0)
    b = models.FloatField(default=0)
    unit = models.CharField(max_length=2, default="px")
    marked_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("recording", "time_s"), name="one_mark_per_frame"),)

    def __str__(self) -> str:
        return self.recording.path if self.recording.kind == "still" else f"{self.recording} · {self.time_s:.2f} s"

    def get_absolute_url(self) -> str:
        return reverse("truth:mark", args=[self.recording.corpus_id, self.pk])

    @property
    def truth(self) -> "Truth":
        import numpy as np

        from analysis.evaluating.truth import Truth

        if self.outline is None:
            return Truth(None, self.a, self.b, self.unit)
        return Truth(np.array(self.outline) * self._frame_size)

    @truth.setter
    def truth(self, truth: "Truth") -> None:
        self.state, self.outline, self.a, self.b, self.unit = self.State.MARKED, None, 0, 0, truth.unit
        self.field_order = self.recording.field_order
        if truth.outline is None:
            self.a, self.b = truth.a, truth.b
        elif len(truth.outline):
            self.outline = (truth.outline / self._frame_size).round(7).tolist()

    @property
    def _frame_size(self) -> tuple[int, int]:
        return self.recording.width or 1, self.recording.height or 1


class Evaluation(models.Model):
    """Methods' values beside the truth, as they stood when the job ran. Reports are worked out from `table`."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="evaluations")
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="evaluation")
    created_at = models.DateTimeField(auto_now_add=True)
    methods = models.JSONField()  # the baseline first
    method_version = models.CharField(max_length=20)
    frames = models.IntegerField()
    left_for_fitting = models.IntegerField()
    left_unplaced = models.IntegerField()  # marks on frames where no method found a face, which gives scale and axes
    table_format = models.IntegerField(default=1)
    table = models.JSONField()  # a row per frame; see `evaluating.Row`

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return ", ".join(self.methods)

    def get_absolute_url(self) -> str:
        return reverse("truth:report", args=[self.corpus_id, self.pk])
