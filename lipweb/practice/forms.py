from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.coaching.exercises import Exercise, Plan, plan_exercise
from analysis.phonetics.vowels import VowelSet
from lipweb.practice.wording import group_name

BY_BUTTON = (Exercise.PAIR, Exercise.ALL, Exercise.FREE)


class ExerciseForm(forms.Form):
    """Each button of the page sends either an `exercise`, or the one `vowel` to practise."""

    exercise = forms.ChoiceField(choices=[(kind, kind) for kind in BY_BUTTON], required=False)
    vowel = forms.ChoiceField(required=False)
    first = forms.ChoiceField(label=_("First vowel"), required=False)
    second = forms.ChoiceField(label=_("Second vowel"), required=False)
    measure_widest = forms.BooleanField(
        label=_("Fit the targets to how wide I can open"),
        help_text=_("Choose this if opening wide is hard or hurts. It adds 5 seconds."),
        required=False,
    )

    def __init__(self, vowels: VowelSet, data: Any = None, *, measure_widest: bool = False) -> None:
        initial = {
            "first": vowels.practised[0].ipa,
            "second": vowels.practised[-1].ipa,
            "measure_widest": measure_widest,
        }
        super().__init__(data, initial=initial)
        self.vowels = vowels
        choices = [
            (group_name(group), [(v.ipa, f"/{v.ipa}/ {v.example}") for v in vowels.practised if v.group == group])
            for group in vowels.groups
        ]
        for name in ("vowel", "first", "second"):
            self.fields[name].choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors or not (data["vowel"] or data["exercise"]):
            raise forms.ValidationError(_("Choose an exercise below."))
        self.kind = Exercise.ONE if data["vowel"] else Exercise(data["exercise"])
        names = {Exercise.ONE: ["vowel"], Exercise.PAIR: ["first", "second"]}.get(self.kind, [])
        self.chosen = [vowel for name in names if (vowel := self.vowels.find(data[name]))]
        if len({vowel.group for vowel in self.chosen}) < len(names):
            raise forms.ValidationError(_("Those two vowels look alike on the lips. Choose a pair from two groups."))

    def plan(self) -> Plan:
        widest = self.cleaned_data.get("measure_widest", False)
        return plan_exercise(self.kind, self.vowels, self.chosen, measure_widest=widest)
