from functools import cached_property

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from analysis.coaching.feedback import Level
from analysis.coaching.mastery import Criterion, Trend
from lipweb.assignments.models import between
from lipweb.caseload.models import Patient
from lipweb.practice.models import LEVELS


class Status(models.TextChoices):
    MET = "met", _("Met")
    DROPPED = "dropped", _("Dropped")
    UNCONFIRMED = "unconfirmed", _("Target not confirmed")
    OVERDUE = "overdue", _("Overdue")
    BEHIND = Trend.BEHIND.value, _("Behind")
    ON_TRACK = Trend.ON_TRACK.value, _("On track")
    UNKNOWN = Trend.UNKNOWN.value, _("Too early to say")


TROUBLES = (Status.UNCONFIRMED, Status.OVERDUE, Status.BEHIND)


class Goal(models.Model):
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="goals")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    ipa = models.CharField(max_length=8)
    percent = models.PositiveSmallIntegerField(_("accuracy, %"), default=80, validators=between(1, 100))
    level = models.CharField(_("cue level"), max_length=16, choices=LEVELS, default=Level.NONE.value)
    least_trials = models.PositiveSmallIntegerField(_("least trials"), default=8, validators=between(1, 100))
    sessions = models.PositiveSmallIntegerField(_("sessions in a row"), default=3, validators=between(1, 20))
    due_on = models.DateField(_("target date"))
    made_at = models.DateTimeField(default=timezone.now)
    dropped_at = models.DateTimeField(null=True)

    # Worked out by `judging.refresh` whenever a trial or a target changes, so that the caseload reads no trials.
    run = models.PositiveSmallIntegerField(default=0)
    met_on = models.DateField(null=True)
    latest_share = models.FloatField(null=True)
    trend = models.CharField(max_length=16, default=Trend.UNKNOWN.value)
    is_confirmed = models.BooleanField(default=True)
    restarted_at = models.DateTimeField(null=True)  # the last change of its target or the resting width

    class Meta:
        ordering = ("due_on", "pk")

    def __str__(self) -> str:
        words = ngettext(
            "Match the shape of /%(ipa)s/ in %(percent)d%% of at least %(least_trials)d trials, "
            "in %(sessions)d session. Cues: %(cues)s.",
            "Match the shape of /%(ipa)s/ in %(percent)d%% of at least %(least_trials)d trials, "
            "%(sessions)d sessions in a row. Cues: %(cues)s.",
            self.sessions,
        )
        return words % {**vars(self), "cues": self.get_level_display().lower()}

    @property
    def criterion(self) -> Criterion:
        return Criterion(self.percent, self.least_trials, self.sessions, self.due_on)

    @cached_property
    def status(self) -> Status:
        if self.met_on:
            return Status.MET
        if self.dropped_at:
            return Status.DROPPED
        if not self.is_confirmed:
            return Status.UNCONFIRMED
        return Status.OVERDUE if self.due_on < self.patient.today else Status(self.trend)

    @property
    def is_open(self) -> bool:
        return not (self.met_on or self.dropped_at)

    @property
    def tone(self) -> str:
        """The class of its badge."""
        status = self.status
        return "warning" if status in TROUBLES else {Status.MET: "success", Status.ON_TRACK: "accent"}.get(status, "")
