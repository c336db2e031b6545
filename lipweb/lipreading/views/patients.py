from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from lipweb.accounts.access import UserRequest
from lipweb.caseload.access import get_patient
from lipweb.core.forms import posted
from lipweb.lipreading import assignments, results
from lipweb.lipreading.forms import AssignmentForm
from lipweb.lipreading.views.drills import DRILLS_PER_PAGE


def tab(request: UserRequest, patient_id: int) -> HttpResponse:
    patient = get_patient(request, patient_id)
    form = AssignmentForm(posted(request), language=patient.language)
    if form.is_valid() and not patient.is_discharged:
        patient.lipreading_assignments.create(**form.drill())
        return redirect(request.path)
    current = patient.lipreading_assignments.filter(ended_at=None).order_by("created_at")
    context = {
        "patient": patient,
        "form": form,
        "assigned": [
            (assignment, form.sources.get(assignment.source), len(assignments.days_done(assignment, patient.today)))
            for assignment in current
        ],
        "vowels": results.beside_production(patient.user, patient.language),
        "confusions": results.confusions(results.recent_by_sight(patient.user, patient.language)),
        "page": Paginator(results.drills_of(patient.user), DRILLS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "lipreading/patient.html", context)


@require_POST
def end(request: UserRequest, patient_id: int, assignment_id: int) -> HttpResponse:
    current = get_patient(request, patient_id).lipreading_assignments.filter(ended_at=None)
    current.filter(pk=assignment_id).update(ended_at=timezone.now())
    return redirect("lipreading:patient", patient_id)
