from datetime import timedelta
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.accounts.days import local_date
from lipweb.goals.forms import DATE_INPUT
from lipweb.reports.models import SOAP, Report

LONGEST_YEARS = 10


class PeriodForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = ("first_day", "last_day")
        widgets = dict.fromkeys(fields, DATE_INPUT)

    def __init__(self, data: Any, report: Report) -> None:
        """At first it offers the time since the last report, or since intake."""
        patient, before = report.patient, report.patient.reports.last()
        first = before.last_day + timedelta(days=1) if before else local_date(patient.user, patient.joined_at)
        report.first_day, report.last_day = min(first, patient.today), patient.today
        super().__init__(data, instance=report)

    def clean(self) -> None:
        if self.errors:
            return
        first, last, today = self.cleaned_data["first_day"], self.cleaned_data["last_day"], self.instance.patient.today
        if not today - timedelta(days=366 * LONGEST_YEARS) <= first <= last <= today + timedelta(days=1):
            raise forms.ValidationError(_("Choose days within the last %d years, the earlier first.") % LONGEST_YEARS)


class NoteForm(forms.ModelForm):
    class Meta:
        model = Report
        fields = SOAP
        widgets = dict.fromkeys(SOAP, forms.Textarea({"rows": 6}))
        help_texts = {"subjective": _("What the patient or family says. Your session notes are filled in.")}
