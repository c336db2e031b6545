from lipweb.reports.drafting import draft
from lipweb.reports.models import Report
from tests.access.cast import THERAPIST

RULES = {f"reports:{name}": THERAPIST for name in ("index", "report", "edit", "delete")}


def arguments(cast):
    report = draft(Report(patient=cast.patient, first_day=cast.patient.today, last_day=cast.patient.today))
    report.save()
    return {"report_id": report.pk}
