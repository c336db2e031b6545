import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from lipweb.accounts.models import Role

ALPHABET = "23456789ABCDEFGHJKMNPQRSTVWXYZ"  # no two of these look alike
CODE_LENGTH = 8  # 6.6e11 codes, against a hundred guesses in ten minutes from one address
LIFETIME = timedelta(days=14)


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _place in range(CODE_LENGTH))


def new_expiry() -> datetime:
    return timezone.now() + LIFETIME


class Invitation(models.Model):
    """It works once, and is deleted when used. A therapist's brings a patient, and an admin's a therapist."""

    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="invitations")
    role = models.CharField(max_length=20, choices=Role)
    name = models.CharField(_("name"), max_length=100)
    language = models.CharField(max_length=16, blank=True)
    is_minor = models.BooleanField(_("a child, so a parent or guardian must consent"), default=False)
    expires_at = models.DateTimeField(default=new_expiry)

    class Meta:
        ordering = ("-pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("invitations:show", args=[self.pk])

    @property
    def printed_code(self) -> str:
        return f"{self.code[: CODE_LENGTH // 2]}-{self.code[CODE_LENGTH // 2 :]}"


class OpenSignUp(models.Model):
    """While this table has a row, anyone who reaches the site can make a learner's account."""

    opened_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Open since {self.opened_at:%Y-%m-%d}"
