from datetime import date
from functools import lru_cache
from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.dates import WEEKDAYS
from django.utils.html import format_html, format_html_join
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from lipweb.caseload.models import Patient
from lipweb.core.navigation import links

register = template.Library()


@register.simple_tag
def patient_tabs(request: HttpRequest, patient: Patient) -> list[dict[str, Any]]:
    """Any app adds tabs as `patient_tabs` on its AppConfig. Each address takes the patient's id."""
    return links("patient_tabs", request, patient.pk)


@register.simple_tag
def week(days: list[tuple[date, bool]]) -> str:
    """A dot for each day, ticked if it had practice."""
    return _week(tuple((day.weekday(), practised) for day, practised in days), get_language())


@lru_cache(maxsize=1024)  # a caseload repeats the same few weeks, and translating day names is slow
def _week(days: tuple[tuple[int, bool], ...], language: str) -> str:
    named = [(str(WEEKDAYS[weekday]), practised) for weekday, practised in days]
    dots = format_html_join(
        "", '<i class="{}">{}</i>', (("practised", "✓") if on else ("", name[0]) for name, on in named)
    )
    label = _("Practised on: %s") % (", ".join(name for name, practised in named if practised) or _("no day"))
    return format_html('<div class="week" role="img" aria-label="{0}" title="{0}">{1}</div>', label, dots)


@register.filter
def percent(share: float | None) -> str:
    return f"{share:.0%}" if isinstance(share, int | float) else "–"
