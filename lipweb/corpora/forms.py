from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from analysis.formats.annotations import TIME_UNITS, TimeUnitQuestion
from analysis.formats.geometry import MAX_PIXEL_ASPECT
from analysis.phonetics.alphabets import alphabets
from analysis.phonetics.vowels import vowel_sets
from lipweb.corpora.editing import forget_measurements
from lipweb.corpora.methods import method_names, title
from lipweb.corpora.models import Corpus, Recording

AUTOMATIC = ("", _("Automatic"))
MAX_OFFSET_S = 24 * 3600  # labels may be timed by the clock on the wall
NOT_A_VOWEL = "-"


class CorpusForm(forms.ModelForm):
    language = forms.ChoiceField(
        label=_("Language"),
        choices=lambda: [(found.code, found.name) for found in vowel_sets().values()],
        help_text=_("Labels are mapped to this language's vowels."),
    )

    class Meta:
        model = Corpus
        fields = ("name", "language")


class CorrectionForm(forms.Form):
    method = forms.ChoiceField(label=_("Method"))

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data, initial={"method": corpus.method})
        self["method"].field.choices = [(name, title(name)) for name in method_names(corpus)]  # type: ignore[attr-defined]


class LabelsForm(forms.Form):
    """The tier, alphabet and time unit, and a field for each label that is unmapped or that the admin has mapped."""

    tier = forms.ChoiceField(label=_("Tier"), required=False)
    alphabet = forms.ChoiceField(
        label=_("Alphabet"),
        required=False,
        choices=lambda: [AUTOMATIC, *((code, found.name) for code, found in alphabets().items())],
    )
    time_unit = forms.ChoiceField(label=_("Time unit"), required=False)

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data, initial={name: getattr(corpus, name) for name in self.base_fields})
        self.corpus = corpus
        summary = corpus.label_summary
        tiers = dict.fromkeys(name for name in [*dict(summary.get("tiers", [])), corpus.tier] if name)
        self["tier"].field.choices = [AUTOMATIC, *((name, name) for name in tiers)]  # type: ignore[attr-defined]
        self["time_unit"].field.choices = _time_units(summary.get("question"))  # type: ignore[attr-defined]
        self.counts = {**dict.fromkeys(corpus.overrides), **dict(summary.get("unmapped", []))}
        choices: list[tuple[str, Any]] = [("", _("Leave unmapped")), (NOT_A_VOWEL, _("Not a vowel"))]
        choices += [(vowel.ipa, f"/{vowel.ipa}/ {vowel.example}") for vowel in corpus.vowels.vowels]
        for label in self.counts:
            initial = (corpus.overrides[label] or NOT_A_VOWEL) if label in corpus.overrides else ""
            self.fields[_field_name(label)] = forms.ChoiceField(choices=choices, required=False, initial=initial)

    def label_rows(self) -> list[tuple[str, int | None, forms.BoundField]]:
        return [(label, count, self[_field_name(label)]) for label, count in self.counts.items()]

    def save(self) -> None:
        chosen = {label: self.cleaned_data[_field_name(label)] for label in self.counts}
        Corpus.objects.filter(pk=self.corpus.pk).update(
            overrides={label: vowel.removeprefix(NOT_A_VOWEL) for label, vowel in chosen.items() if vowel},
            **{name: self.cleaned_data[name] for name in self.base_fields},
        )


class NumberField(forms.FloatField):
    """Takes a decimal comma too."""

    widget = forms.TextInput

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".").replace("−", "-") if isinstance(value, str) else value)


class RatioField(NumberField):
    """A number, or a ratio such as 16:15."""

    def to_python(self, value: Any) -> Any:
        width, colon, height = str(value or "").replace("/", ":").partition(":")
        if not colon:
            return super().to_python(value)
        above, below = super().to_python(width), super().to_python(height)
        if not above or not below:
            raise forms.ValidationError(self.error_messages["invalid"])
        return above / below


class RecordingForm(forms.Form):
    interlacing = forms.ChoiceField(  # Django's forms use the name `field_order` themselves
        label=_("Field order"),
        required=False,
        choices=[
            ("", _("As the file says")),
            ("progressive", _("Not interlaced")),
            ("top", _("Top field first")),
            ("bottom", _("Bottom field first")),
        ],
        help_text=_("Change this if moving lips look combed, or the curves zigzag."),
    )
    pixel_aspect = RatioField(
        label=_("Pixel aspect"),
        required=False,
        min_value=1 / MAX_PIXEL_ASPECT,
        max_value=MAX_PIXEL_ASPECT,
        help_text=_("A pixel's width over its height, such as 16:15. Leave it empty to go by the file."),
    )
    label_offset_s = NumberField(
        label=_("Label offset, in seconds"),
        min_value=-MAX_OFFSET_S,
        max_value=MAX_OFFSET_S,
        help_text=_("Added to the labels' times. Make it positive if the labels come before the lips."),
    )
    for_speaker = forms.BooleanField(label=_("Use these for all of this speaker's recordings"), required=False)

    def __init__(self, data: Any, recording: Recording) -> None:
        initial = {
            "interlacing": recording.field_order,
            "pixel_aspect": recording.pixel_aspect,
            "label_offset_s": f"{recording.label_offset_s:.10g}",
        }
        super().__init__(data, initial=initial)
        self.recording = recording

    @transaction.atomic
    def save(self) -> None:
        values = self.cleaned_data
        chosen = self.recording.speaker.recordings.all()
        if not values["for_speaker"]:
            chosen = chosen.filter(pk=self.recording.pk)
        reading = {"field_order": values["interlacing"], "pixel_aspect": values["pixel_aspect"]}
        forget_measurements(chosen.exclude(**reading))
        chosen.update(label_offset_s=values["label_offset_s"], **reading)


def _field_name(label: str) -> str:
    return f"label_{label.encode().hex()}"


def _time_units(question: dict[str, Any] | None) -> list[tuple[str, Any]]:
    """With a question open, each unit says where the labels would end, to set beside the recording's length."""
    if not question:
        return [AUTOMATIC, *((unit.key, unit.name) for unit in TIME_UNITS.values())]
    text = _("%(unit)s: they end at %(end).4g s")
    choices = TimeUnitQuestion(question["last_time"]).choices
    return [("", _("Choose…")), *((unit.key, text % {"unit": unit.name, "end": end_s}) for unit, end_s in choices)]
