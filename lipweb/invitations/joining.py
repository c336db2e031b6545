"""Finding an invitation by its code, and using it."""

import unicodedata

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.errors import InputError
from lipweb.accounts import throttle
from lipweb.accounts.models import Role, User
from lipweb.caseload import team
from lipweb.caseload.models import Patient
from lipweb.invitations.models import Invitation

HOST_MAY_INVITE = Q(role=Role.LEARNER, host__role=Role.THERAPIST) | Q(role=Role.THERAPIST, host__role=Role.ADMIN)


def find(typed: str, address: str) -> Invitation:
    """Takes the code in any letter case or width, with or without spaces and dashes. Wrong codes are throttled."""
    code = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed).upper()))
    if not throttle.admit(f"invitation:{code}", address):
        raise InputError(_("Too many tries. Wait %d minutes.") % throttle.WINDOW_MINUTES)
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    found = Invitation.objects.filter(HOST_MAY_INVITE, code=code, host__is_active=True).select_related("host").first()
    if found is None:
        raise InputError(_("That code is wrong, used or too old. Check it, or ask for a new one."))
    throttle.forget(f"invitation:{code}")
    return found


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Saves `user` if they are new. Of two people who use one code at once, only the first gets in."""
    if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
        raise InputError(_("That code has just been used. Ask for a new one."))
    if user.pk is None:
        user.role = invitation.role
        user.save()
    if invitation.role == Role.LEARNER:
        patient, _new = Patient.objects.get_or_create(user=user)
        patient.is_minor |= invitation.is_minor
        if not patient.has_treatment:
            patient.language = invitation.language
        patient.save()
        team.add(patient, invitation.host, by=user)
        team.set_discharged(patient, discharged=False)
