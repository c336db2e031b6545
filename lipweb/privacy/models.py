from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

CONSENT_WORDING = 1  # raise it when templates/privacy/consent.html changes in meaning, so that everyone is asked again


class Consent(models.Model):
    """One agreement to use the camera. Withdrawing it sets a date and keeps the row."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="consents")
    guardian = models.CharField(max_length=100, blank=True)  # who agreed for a minor
    wording = models.PositiveSmallIntegerField(default=CONSENT_WORDING)
    given_at = models.DateTimeField(default=timezone.now)
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("-given_at",)

    def __str__(self) -> str:
        return f"Consent of {self.given_at:%Y-%m-%d}"


class Action(models.TextChoices):
    VIEWED = "viewed", _("Viewed")
    LISTED = "listed", _("Saw a summary in their caseload")
    CHANGED = "changed", _("Changed")
    EXPORTED = "exported", _("Exported")
    WATCHED = "watched", _("Watched live")
    PASSWORD = "password", _("Reset the password")
    GRANTED = "granted", _("Gave access to")
    REVOKED = "revoked", _("Took access from")


class AuditEntry(models.Model):
    """Who did what with a person's record. The actor's name is copied, so that it outlives their account."""

    subject = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="audit_entries")
    actor = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    actor_name = models.CharField(max_length=200)
    action = models.CharField(max_length=16, choices=Action)
    app = models.CharField(max_length=32, blank=True)  # the part of the record
    detail = models.CharField(max_length=200, blank=True)
    path = models.CharField(max_length=200, blank=True)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("actor", "made_at")),)

    def __str__(self) -> str:
        return f"{self.actor_name} {self.action}"


class DeletionRequest(models.Model):
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="deletion_request"
    )
    made_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Deletion request of {self.made_at:%Y-%m-%d}"
