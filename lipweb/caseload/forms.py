from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.phonetics.vowels import vowel_sets
from lipweb.caseload import team
from lipweb.caseload.models import Patient
from lipweb.practice.wording import language_name


def language_choices() -> list[tuple[str, str]]:
    return [(code, language_name(vowels.name)) for code, vowels in vowel_sets().items()]


class DetailsForm(forms.ModelForm):
    language = forms.ChoiceField(label=_("Language of the vowels"), choices=language_choices)

    class Meta:
        model = Patient
        fields = ("language", "is_minor")

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data, instance=patient)
        if patient.has_treatment:
            self.fields["language"].disabled = True
            self.fields["language"].help_text = _("Fixed, since targets or work have been set in this language.")


class ColleagueForm(forms.Form):
    colleague: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(
        None, label=_("Colleague"), empty_label=_("Choose…")
    )

    def __init__(self, data: Any, patient: Patient) -> None:
        super().__init__(data)
        self.colleagues = team.colleagues(patient)
        self.fields["colleague"].queryset = self.colleagues  # type: ignore[attr-defined]
