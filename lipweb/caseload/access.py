"""A patient's record exists only for their own therapists. Being an admin opens none."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from lipweb.accounts.access import UserRequest
from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.privacy import audit
from lipweb.privacy.models import Action


def patients_of(user: User) -> QuerySet[Patient]:
    """Discharged patients too. Someone who is no longer a therapist has none."""
    return Patient.objects.filter(team__therapist=user) if user.is_therapist else Patient.objects.none()


def get_patient(request: UserRequest, patient_id: int, action: Action = Action.VIEWED) -> Patient:
    """404 to anyone else. Each call goes into the patient's audit log, a POST as a change."""
    patient = get_object_or_404(patients_of(request.user).select_related("user"), pk=patient_id)
    is_change = request.method == "POST" and action == Action.VIEWED
    audit.record_request(request, patient.pk, Action.CHANGED if is_change else action)
    return patient


def is_treating(user: User, patient_id: int) -> bool:
    """The rule of a therapist's socket about a patient."""
    return patients_of(user).filter(pk=patient_id, discharged_at=None).exists()
