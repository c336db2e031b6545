from typing import Any

from django import template
from django.http import HttpRequest

from lipweb.caseload.models import Patient
from lipweb.core.navigation import links

register = template.Library()


@register.simple_tag
def patient_tabs(request: HttpRequest, patient: Patient) -> list[dict[str, Any]]:
    """Any app adds tabs as `patient_tabs` on its AppConfig. Each address takes the patient's id."""
    return links("patient_tabs", request, patient.pk)


@register.filter
def percent(share: float | None) -> str:
    return f"{share:.0%}" if isinstance(share, int | float) else "–"
