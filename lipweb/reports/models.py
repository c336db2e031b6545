from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.caseload.models import Patient
from lipweb.targets.models import Authored

FIGURES_FORMAT = 1
SOAP = ("subjective", "objective", "assessment", "plan")


class Report(Authored):
    """It keeps its own copy of the figures, so later trials, rulings and goals never change what was reported."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="reports")
    first_day = models.DateField(_("from"))
    last_day = models.DateField(_("to"))
    subjective = models.TextField(_("subjective"), max_length=20_000, blank=True)
    objective = models.TextField(_("objective"), max_length=20_000, blank=True)
    assessment = models.TextField(_("assessment"), max_length=20_000, blank=True)
    plan = models.TextField(_("plan"), max_length=20_000, blank=True)
    figures = models.JSONField(encoder=DjangoJSONEncoder)
    figures_format = models.PositiveSmallIntegerField(default=FIGURES_FORMAT)

    def __str__(self) -> str:
        return f"{self.first_day} – {self.last_day}"

    def get_absolute_url(self) -> str:
        return reverse("reports:report", args=[self.patient_id, self.pk])

    @property
    def note(self) -> list[tuple[str, str]]:
        """The parts of the SOAP note that have text, with their headings."""
        parts = [
            (str(field.verbose_name), getattr(self, field.name)) for field in self._meta.fields if field.name in SOAP
        ]
        return [(heading, text) for heading, text in parts if text]
