from datetime import timedelta

from django.http import HttpResponse
from django.shortcuts import render

from lipweb.accounts.access import UserRequest, role_required
from lipweb.accounts.days import week_start
from lipweb.accounts.models import Role
from lipweb.accounts.synthetic import is_synthetic
from lipweb.caseload.access import get_patient, patients_of
from lipweb.caseload.models import Patient
from lipweb.privacy import audit
from lipweb.review import effort, figures
from lipweb.targets import versions
from lipweb.therapy.standing import standings

WEEKS_SHOWN = 12
SESSIONS_SHOWN = 5


@role_required(Role.THERAPIST)
def caseload(request: UserRequest) -> HttpResponse:
    discharged = "discharged" in request.GET
    rows = standings(patients_of(request.user).filter(discharged_at__isnull=not discharged))
    audit.record_list(request, [row.patient.pk for row in rows])
    context = {
        "rows": rows,
        "discharged": discharged,
        "discharged_count": patients_of(request.user).exclude(discharged_at=None).count(),
        "practised": sum(bool(row.days) for row in rows),
        "troubled": sum(bool(row.concerns) for row in rows),
        "on_track": sum(bool(row.patient.last_day and not row.concerns) for row in rows),
        "is_demo": is_synthetic(request.user),
    }
    return render(request, "therapy/caseload.html", context)


def overview(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    standing = standings(Patient.objects.filter(pk=patient.pk))[0]
    first = week_start(patient.today) - timedelta(weeks=WEEKS_SHOWN - 1)
    weeks, histories = (
        effort.weeks(patient, first, patient.today),
        figures.vowel_histories(patient, versions.current(patient)),
    )
    context = {
        "patient": patient,
        "standing": standing,
        "weeks": weeks,
        "totals": effort.totals(weeks),
        "histories": histories,
        "sessions": effort.sessions_of(patient).order_by("-started_at")[:SESSIONS_SHOWN],
        "has_targets": patient.target_versions.exists(),
    }
    return render(request, "therapy/patient.html", context)
