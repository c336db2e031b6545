from datetime import date, timedelta
from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.goals import judging
from lipweb.goals.models import Goal
from lipweb.practice.target_sets import starter
from lipweb.targets import versions

USUAL_TERM = timedelta(weeks=8)
DATE_INPUT = forms.DateInput({"type": "date"}, "%Y-%m-%d")


class DueForm(forms.ModelForm):
    """The date is all that can change. A goal with another criterion is another goal."""

    class Meta:
        model = Goal
        fields: tuple[str, ...] = ("due_on",)
        widgets = {"due_on": DATE_INPUT}

    def clean_due_on(self) -> date:
        due_on: date = self.cleaned_data["due_on"]
        if due_on < self.instance.patient.today:
            raise forms.ValidationError(_("Choose a day that is still to come."))
        return due_on


class GoalForm(DueForm):
    ipa = forms.ChoiceField(label=_("Vowel"))
    confirm = forms.BooleanField(label=_("I have checked this vowel's target, and confirm it"), required=False)

    class Meta(DueForm.Meta):
        fields = ("ipa", "percent", "level", "least_trials", "sessions", "due_on")

    def __init__(self, data: Any, patient: Patient, author: User) -> None:
        super().__init__(data, instance=Goal(patient=patient, author=author, due_on=patient.today + USUAL_TERM))
        self.patient, self.author, self.targets = patient, author, versions.current(patient)
        vowels = [vowel for vowel in vowel_set(patient.language).vowels if vowel.ipa in self.targets.vowels]
        self.fields["ipa"].choices = [(v.ipa, f"/{v.ipa}/ {v.example}") for v in vowels]  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        version = versions.latest(self.patient).get(self.cleaned_data["ipa"])
        if not (self.cleaned_data["confirm"] or (version and version.confirmed_at)):
            self.add_error("confirm", _("A goal needs a confirmed target. See it on the Targets tab, or tick this."))
        self.width = self.targets.resting_width or versions.measured_width(self.patient)
        if self.width is None:
            raise forms.ValidationError(
                _("A goal pins the resting width, which is not measured yet. Check the contour, or wait for a session.")
            )

    @transaction.atomic
    def set_goal(self) -> Goal:
        group = self.targets.vowels[self.instance.ipa]
        source = starter(self.patient.language).name
        versions.confirm(self.patient, group, self.targets.groups[group], source, self.author)
        versions.pin_width(self.patient, self.width or 0.0, self.author)
        self.instance.made_at = timezone.now()
        goal: Goal = self.save()
        judging.refresh(goal)
        return goal
