from datetime import date

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lipweb.accounts.days import local_date
from lipweb.accounts.synthetic import is_synthetic


class Patient(models.Model):
    """A learner who is, or was, in a therapist's care. It has the same id as their account."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="patient")
    language = models.CharField(_("language of the vowels"), max_length=16, default="en")
    is_minor = models.BooleanField(_("a child, so a parent or guardian must consent"), default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    discharged_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.user)

    def get_absolute_url(self) -> str:
        return reverse("therapy:patient", args=[self.pk])

    @property
    def is_discharged(self) -> bool:
        return self.discharged_at is not None

    @property
    def today(self) -> date:
        """Where the patient is."""
        return local_date(self.user)

    @property
    def is_synthetic(self) -> bool:
        return is_synthetic(self.user)

    @property
    def has_treatment(self) -> bool:
        """Whether any app keeps something for the patient, besides their team."""
        others = [relation for relation in self._meta.related_objects if relation.related_model is not Care]
        own = Patient.objects.filter(pk=self.pk)
        return any(own.filter(**{f"{relation.name}__isnull": False}).exists() for relation in others)


class Care(models.Model):
    """Lets one therapist see and work with one patient."""

    patient = models.ForeignKey(Patient, models.CASCADE, related_name="team")
    # Not CASCADE: the row is about the patient, and is no part of the therapist's own data.
    therapist = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="cares")
    since = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("since",)
        constraints = (models.UniqueConstraint(fields=("patient", "therapist"), name="each_therapist_once"),)

    def __str__(self) -> str:
        return str(self.therapist)
