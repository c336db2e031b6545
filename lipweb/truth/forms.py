from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.corpora.methods import IMPORTED, method_names, title
from lipweb.corpora.models import Corpus

MAX_SAMPLE = 2000  # a speaker; the paper's expert marked 1,600
BASELINES = {"mediapipe": _("MediaPipe"), "mediapipe" + IMPORTED: _("Imported landmarks (CLNF or dlib)")}


def _use_field() -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=_("Use them for"),
        choices=[("evaluation", _("Evaluation")), ("fitting", _("Fitting methods to the speaker"))],
        coerce=lambda use: use == "fitting",
    )


def _choose_from(field: forms.Field, choices: list[tuple[str, Any]]) -> None:
    assert isinstance(field, forms.ChoiceField)
    field.choices = choices


class SampleForm(forms.Form):
    speaker = forms.ChoiceField(label=_("Speaker"), required=False)
    count = forms.IntegerField(label=_("Frames for each speaker"), min_value=1, max_value=MAX_SAMPLE, initial=20)
    for_fitting = _use_field()

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data, prefix="sample")
        names = corpus.speakers.order_by("name").values_list("name", flat=True)
        _choose_from(self.fields["speaker"], [("", _("All speakers")), *((name, name) for name in names)])


class ImportForm(forms.Form):
    source = forms.ChoiceField(label=_("From"))
    mask_value = forms.IntegerField(
        label=_("Value of the opening in masks"),
        required=False,
        min_value=0,
        max_value=65535,
        help_text=_("Leave it empty for black-and-white masks. Otherwise give its palette index or grey level."),
    )
    for_fitting = _use_field()

    def __init__(self, data: Any, sources: list[tuple[str, str]]) -> None:
        super().__init__(data, prefix="import")
        _choose_from(self.fields["source"], sources)
        if "masks" not in dict(sources):
            del self.fields["mask_value"]


class EvaluationForm(forms.Form):
    baseline = forms.ChoiceField(label=_("Baseline"), help_text=_("The uncorrected landmarks to compare with."))
    methods = forms.MultipleChoiceField(label=_("Methods"), widget=forms.CheckboxSelectMultiple)

    def __init__(self, data: Any, corpus: Corpus) -> None:
        names = method_names(corpus)
        super().__init__(data, initial={"methods": ["default", corpus.method]})
        _choose_from(self.fields["baseline"], [(name, label) for name, label in BASELINES.items() if name in names])
        _choose_from(
            self.fields["methods"], [(name, f"{title(name)} [{name}]") for name in names if name not in BASELINES]
        )

    @property
    def chosen(self) -> list[str]:
        """The baseline first."""
        return [self.cleaned_data["baseline"], *dict.fromkeys(self.cleaned_data["methods"])]
