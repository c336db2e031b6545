"""An edit adds a row and changes none, so the history of what a patient was judged by stays whole."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.phonetics.vowels import Target
from lipweb.caseload.models import Patient


class Authored(models.Model):
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ("made_at", "pk")


class TargetVersion(Authored):
    """One vowel's target from `made_at` on. The vowels of a practice group always change together."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="target_versions")
    ipa = models.CharField(max_length=8)
    group = models.CharField(max_length=32)
    a = models.FloatField()
    b = models.FloatField()
    a_radius = models.FloatField()
    b_radius = models.FloatField()
    axes = models.CharField(max_length=2)
    source = models.CharField(max_length=200)
    confirmed_at = models.DateTimeField(null=True)  # when a therapist found it right for this patient

    def __str__(self) -> str:
        return f"/{self.ipa}/ from {self.made_at:%Y-%m-%d}"

    @property
    def target(self) -> Target:
        return Target(self.a, self.b, self.a_radius, self.b_radius, self.axes)


class RestingWidth(Authored):
    """Used in place of each session's own measure, which a smile at calibration would stretch."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="resting_widths")
    share = models.FloatField()  # of the width across the eyes

    def __str__(self) -> str:
        return f"{self.share:.1%}"


class FitCheck(Authored):
    """A therapist's finding on whether the tracked contour follows this patient's lips."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="fit_checks")
    fits = models.BooleanField()
    note = models.CharField(_("note"), max_length=300, blank=True)

    def __str__(self) -> str:
        return f"Fit check of {self.made_at:%Y-%m-%d}"
