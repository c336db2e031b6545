from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.jobs.kinds import JobKind, job_kinds


class State(models.TextChoices):
    """waiting -> running -> done or failed. Cancelling ends either of the first two; retrying goes back to waiting.

    A piece also goes back to waiting when its worker is lost.
    """

    WAITING = "waiting", _("Waiting")
    RUNNING = "running", _("Running")
    DONE = "done", _("Done")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


UNFINISHED = (State.WAITING, State.RUNNING)


class Job(models.Model):
    kind_name = models.CharField(max_length=40)
    scope = models.CharField(max_length=60, db_index=True)  # what it works on, such as "corpus:12"
    subject = models.CharField(max_length=300)  # the same, for people
    params = models.JSONField(default=dict)
    version = models.CharField(max_length=40)  # of lipweb
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    takes_turns = models.BooleanField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING, db_index=True)
    stage = models.IntegerField(default=-1)  # the last one planned
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    offered_at = models.DateTimeField(null=True)  # set while a message for it is with the broker

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        detail = self.params.get(self.kind.named_by)
        return f"{self.kind.label}: {self.subject}" + (f" ({detail})" if detail else "")

    def get_absolute_url(self) -> str:
        return reverse("jobs:job", args=[self.pk])

    @property
    def kind(self) -> JobKind:
        return job_kinds()[self.kind_name]

    @property
    def is_unfinished(self) -> bool:
        return self.state in UNFINISHED

    @property
    def result_url(self) -> str:
        return self.kind.url(self)


class Piece(models.Model):
    job = models.ForeignKey(Job, models.CASCADE, related_name="pieces", db_index=False)
    stage = models.IntegerField()
    key = models.TextField()
    label = models.TextField()
    weight = models.FloatField()
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    crashes = models.IntegerField(default=0)
    fraction = models.FloatField(default=0)  # of this try
    spent_s = models.FloatField(default=0)  # likewise
    lease = models.CharField(max_length=32, blank=True)  # a token for this try, without which nothing is saved
    leased_until = models.DateTimeField(null=True)
    reported_at = models.DateTimeField(null=True)
    worker = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = (models.Index(fields=("job", "state", "id")), models.Index(fields=("leased_until",)))

    def __str__(self) -> str:
        return self.label or str(self.job.kind.stages[self.stage].label)
