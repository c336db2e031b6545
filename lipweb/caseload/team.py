"""Changes to who treats a patient. Each is logged, and ends the sockets that it takes access from."""

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from lipweb.accounts.models import Role, User
from lipweb.accounts.synthetic import SYNTHETIC
from lipweb.caseload.models import Patient
from lipweb.privacy import audit
from lipweb.privacy.changes import access_changed
from lipweb.privacy.models import Action


def colleagues(patient: Patient) -> QuerySet[User]:
    """Therapists who could join. Admins can enter the demo's accounts, so those never mix with real ones."""
    able = User.objects.filter(SYNTHETIC if patient.is_synthetic else ~SYNTHETIC, role=Role.THERAPIST, is_active=True)
    return able.exclude(cares__patient=patient).order_by(Lower("name"), "username")


@transaction.atomic
def add(patient: Patient, therapist: User, *, by: User) -> None:
    if patient.team.get_or_create(therapist=therapist)[1]:
        audit.record(by, patient.pk, Action.GRANTED, detail=audit.full_name(therapist))


@transaction.atomic
def remove(patient: Patient, therapist: User, *, by: User) -> None:
    patient.team.filter(therapist=therapist).delete()
    audit.record(by, patient.pk, Action.REVOKED, detail=audit.full_name(therapist))
    access_changed(patient.pk)


def set_discharged(patient: Patient, *, discharged: bool) -> None:
    patient.discharged_at = timezone.now() if discharged else None
    patient.save(update_fields=["discharged_at"])
    access_changed(patient.pk)
