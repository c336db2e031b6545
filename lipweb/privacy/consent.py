"""No camera is used without consent. Views use `camera_consent_required`, sockets `lipweb.privacy.sockets`."""

from functools import wraps
from typing import Any, cast

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone

from lipweb.accounts.access import UserRequest, View
from lipweb.accounts.models import User
from lipweb.privacy.changes import access_changed
from lipweb.privacy.models import CONSENT_WORDING, Consent


def standing() -> QuerySet[Consent]:
    """What a patient agreed to alone stops counting when their therapist records that they are a minor."""
    given = Consent.objects.filter(withdrawn_at=None, wording=CONSENT_WORDING)
    return given.exclude(guardian="", user__patient__is_minor=True)


def current(user: User) -> Consent | None:
    return standing().filter(user=user).first()


@transaction.atomic
def give(user: User, guardian: str = "") -> Consent:
    user.consents.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    return user.consents.create(guardian=guardian)


def withdraw(user: User) -> None:
    user.consents.filter(withdrawn_at=None).update(withdrawn_at=timezone.now())
    access_changed(user.pk)


def camera_consent_required(view: View) -> View:
    """Ask for consent first, and then come back."""

    @wraps(view)
    def checked(request: UserRequest, *args: Any, **kwargs: Any) -> Any:
        if current(request.user):
            return view(request, *args, **kwargs)
        return redirect(reverse("privacy:consent", query={"next": request.get_full_path()}))

    return cast(View, checked)
