import re
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.coaching.feedback import Level
from analysis.phonetics.vowels import vowel_set
from lipweb.assignments.models import Assignment
from lipweb.practice.models import LEVELS, Probe
from lipweb.targets import versions

MOST_TRIALS = 300  # over twenty minutes
SEPARATORS = re.compile(r"[\s,;/\[\]>→–—-]+")


class AssignmentForm(forms.ModelForm):
    vowels = forms.MultipleChoiceField(label=_("Vowels"), required=False, widget=forms.CheckboxSelectMultiple)
    series = forms.CharField(
        label=_("Contrast pairs and sequences"),
        help_text=_("One on each line. Use the buttons, or type the symbols or their example words."),
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 2, "class": "ipa"}),
    )

    class Meta:
        model = Assignment
        fields = ("probe", "level", "repeats", "hold_s", "order", "days_per_week", "days_in_all", "message")
        widgets = {"message": forms.Textarea({"rows": 2}), "probe": forms.RadioSelect, "level": forms.RadioSelect}
        help_texts = {"days_in_all": _("Empty: until you end it.")}

    def __init__(self, data: Any, assignment: Assignment) -> None:
        items = assignment.items or []
        singles = [item[0] for item in items if len(item) == 1]
        lines = "\n".join(" ".join(item) for item in items if len(item) > 1)
        super().__init__(data, instance=assignment, initial={"vowels": singles, "series": lines})
        self.groups = versions.current(assignment.patient).vowels
        self.language = vowel_set(assignment.patient.language)
        self.offered = [vowel for vowel in self.language.vowels if vowel.ipa in self.groups]
        fields: dict[str, Any] = self.fields
        fields["vowels"].choices = [(vowel.ipa, f"/{vowel.ipa}/ {vowel.example}") for vowel in self.offered]
        fields["level"].choices = [(level, label) for level, label in LEVELS.items() if level != Level.NONE]
        fields["probe"].choices, fields["probe"].required = Probe.choices, True
        del fields["level" if assignment.probe else "probe"]

    def clean_series(self) -> list[list[str]]:
        lines = [list(filter(None, SEPARATORS.split(line))) for line in self.cleaned_data["series"].splitlines()]
        items = [[self._vowel(word) for word in line] for line in lines if line]
        for item in items:
            if len(item) > 1 and len({self.groups[ipa] for ipa in item}) == 1:
                raise forms.ValidationError(
                    _("%s look alike on the lips, so they make no contrast.") % " ".join(f"/{ipa}/" for ipa in item)
                )
        return items

    def _vowel(self, word: str) -> str:
        by_example = [
            vowel for vowel in self.offered if word.casefold() in re.findall(r"\w+", vowel.example.casefold())
        ]
        found = self.language.find(word.lower()) or next(iter(by_example), None)
        if found not in self.offered or found is None:
            raise forms.ValidationError(_("“%s” is not one of the vowels above.") % word)
        return found.ipa

    def clean(self) -> None:
        if self.errors:
            return
        items = [*([ipa] for ipa in self.cleaned_data["vowels"]), *self.cleaned_data["series"]]
        if not items:
            raise forms.ValidationError(_("Choose at least one vowel, pair or sequence."))
        if (trials := self.cleaned_data["repeats"] * sum(map(len, items))) > MOST_TRIALS:
            words = _("That makes %(trials)d trials in one session, and the most is %(most)d.")
            raise forms.ValidationError(words % {"trials": trials, "most": MOST_TRIALS})
        self.instance.items = items
