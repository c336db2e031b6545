from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.coaching.feedback import Level
from analysis.coaching.schedules import Order
from lipweb.caseload.models import Patient
from lipweb.practice.models import LEVELS, Probe, Session

ORDERS = {
    Order.BLOCKED.value: _("Blocked"),
    Order.RANDOM.value: _("Random"),
    Order.BLOCKED_THEN_RANDOM.value: _("Blocked, then random"),
}


def between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


class Assignment(models.Model):
    """Practice, or a probe. Each session copies what it needs, so editing this changes only later ones."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="assignments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    probe = models.CharField(_("kind of probe"), max_length=16, choices=Probe, blank=True)
    items = models.JSONField()  # a list of IPA symbols for each vowel, pair or sequence
    repeats = models.PositiveSmallIntegerField(_("trials of each"), default=10, validators=between(1, 100))
    hold_s = models.FloatField(_("hold time, seconds"), default=1.0, validators=between(0.5, 5))
    order = models.CharField(_("order"), max_length=16, choices=ORDERS, default=Order.BLOCKED_THEN_RANDOM.value)
    level = models.CharField(_("feedback"), max_length=16, choices=LEVELS, default=Level.LIVE.value)
    days_per_week = models.PositiveSmallIntegerField(_("days a week"), default=4, validators=between(1, 7))
    days_in_all = models.PositiveSmallIntegerField(_("days in all"), null=True, blank=True, validators=between(1, 365))
    message = models.TextField(_("message to the patient"), max_length=500, blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-probe", "-pk")  # probes first, before the day's practice can warm the patient up

    def __str__(self) -> str:
        return ", ".join("–".join(f"/{ipa}/" for ipa in item) for item in self.items)

    @property
    def trials(self) -> int:
        return self.repeats * sum(map(len, self.items))

    def trials_of(self, ipa: str) -> int:
        return self.repeats * sum(item.count(ipa) for item in self.items)


class AssignedSession(models.Model):
    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="assigned")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="sessions")

    def __str__(self) -> str:
        return str(self.assignment)
