"""What practice stores. Camera frames are never part of it."""

import uuid

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.coaching.exercises import Exercise, Plan
from analysis.coaching.feedback import Level

JSON_FORMAT = 1  # of the plan, target and calibration fields


LEVELS = {
    Level.LIVE.value: gettext_lazy("Live feedback"),
    Level.EACH.value: gettext_lazy("After each trial"),
    Level.SOME.value: gettext_lazy("On some trials"),
    Level.SUMMARY.value: gettext_lazy("Summary only"),
    Level.NONE.value: gettext_lazy("None, on probes"),
}


class Probe(models.TextChoices):
    BASELINE = "baseline", gettext_lazy("Baseline probe")
    PROGRESS = "progress", gettext_lazy("Progress probe")
    MAINTENANCE = "maintenance", gettext_lazy("Maintenance probe")


class Session(models.Model):
    """One exercise, from its first camera check to its summary. It can be resumed until `ended_at` is set."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="practice_sessions")
    language = models.CharField(max_length=16)
    exercise = models.CharField(max_length=16)
    feedback_level = models.CharField(max_length=16, choices=LEVELS, default=Level.LIVE.value)
    probe = models.CharField(max_length=16, choices=Probe, blank=True)
    target_set = models.CharField(max_length=64, blank=True)  # its key; the plan holds a copy of the targets
    json_format = models.PositiveSmallIntegerField(default=JSON_FORMAT)
    plan_json = models.JSONField()
    calibration = models.JSONField(null=True)
    connection = models.UUIDField(null=True)  # the one socket that may save trials
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    day = models.DateField(default=timezone.localdate)  # on which it started, in the learner's own time zone
    is_complete = models.BooleanField(default=False)  # done to its last step

    # Kept by `sessions.recount`, with therapists' rulings, so that lists of sessions never read trials.
    trial_count = models.PositiveSmallIntegerField(default=0)
    scored_count = models.PositiveSmallIntegerField(default=0)
    hit_count = models.PositiveSmallIntegerField(default=0)
    practised_s = models.FloatField(default=0)

    class Meta:
        indexes = [models.Index(fields=["user", "-started_at"]), models.Index(fields=["user", "day"])]

    def __str__(self) -> str:
        if self.exercise == Exercise.ASSIGNED:
            return _("Check") if self.probe else _("Assigned practice")
        if self.exercise == Exercise.MODEL:
            return _("My model")
        vowels = [f"/{ipa}/" for ipa in self.vowels]
        if self.exercise == Exercise.ONE:
            return _("One vowel: %s") % vowels[0]
        if self.exercise == Exercise.PAIR:
            return _("Pair: %(first)s and %(second)s") % {"first": vowels[0], "second": vowels[1]}
        return _("All the vowels") if self.exercise == Exercise.ALL else _("Mirror")

    def get_absolute_url(self) -> str:
        return reverse("practice:summary" if self.ended_at else "practice:session", args=[self.pk])

    @property
    def hit_share(self) -> float | None:
        return self.hit_count / self.scored_count if self.scored_count else None

    @property
    def plan(self) -> Plan:
        return Plan.from_json(self.plan_json)

    @property
    def vowels(self) -> list[str]:
        return list(dict.fromkeys(step.ipa for step in self.plan.steps))


class Trial(models.Model):
    """One try, with all that it was judged by. Lengths are in resting widths."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="trials")
    number = models.PositiveSmallIntegerField()
    step = models.PositiveSmallIntegerField()
    ipa = models.CharField(max_length=8)
    group = models.CharField(max_length=32)
    outcome = models.CharField(max_length=16)
    ruling = models.CharField(max_length=16, blank=True)  # a therapist's outcome, which stands beside the measured one
    a = models.FloatField(null=True)  # the held shape, if there was one
    b = models.FloatField(null=True)
    distance = models.FloatField(null=True)  # from the target's centre, in radii
    gap = models.FloatField(null=True)  # the same, in resting widths
    made = models.CharField(max_length=32, blank=True)  # the practice group whose target held the shape, if any
    cue = models.CharField(max_length=16, blank=True)  # what would have helped a miss
    duration_s = models.FloatField()
    measured_share = models.FloatField()
    target = models.JSONField()
    calibration = models.JSONField()
    method_version = models.CharField(max_length=32)
    feedback_level = models.CharField(max_length=16, choices=LEVELS)
    ended_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "number"], name="each_trial_once")]

    def __str__(self) -> str:
        return f"/{self.ipa}/ {self.outcome}"

    @property
    def ruled(self) -> str:
        """The outcome that counts in a therapist's figures."""
        return self.ruling or self.outcome


class Trace(models.Model):
    """A trial's contour over time (`analysis.coaching.traces`). It has its own table so that charts never read it."""

    trial = models.OneToOneField(Trial, models.CASCADE, primary_key=True, related_name="trace")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Trace of trial {self.pk}"
