"""Setting up a drill, an assignment or an experiment."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.lipreading.noise import CONSONANT_SNR_DB, VOWEL_SNR_DB
from lipweb.lipreading.choices import Kind, Show, Sound
from lipweb.lipreading.models import Run
from lipweb.lipreading.sources import sources

PRESETS_DB = {"consonants": CONSONANT_SNR_DB, "vowels": VOWEL_SNR_DB}
SOUNDS = [
    (Sound.OFF.value, Sound.OFF.label),
    (Sound.CLEAN.value, Sound.CLEAN.label),
    ("consonants", _("Noise at −6 dB, for consonants")),
    ("vowels", _("Noise at −18 dB, for vowels")),
    (Sound.NOISE.value, _("Noise at another level")),
]


class SetupForm(forms.Form):
    """When it is valid, `setup` holds the fields of a Setup. Sound is offered only if some source has any."""

    source = forms.ChoiceField(label=_("Speaker"))
    kind = forms.ChoiceField(label=_("What to read"), choices=Kind, initial=Kind.VOWEL, widget=forms.RadioSelect)
    show: forms.ChoiceField = forms.ChoiceField(label=_("What you see"), initial=Show.MOUTH, widget=forms.RadioSelect)
    sound = forms.ChoiceField(label=_("Sound"), choices=SOUNDS, required=False)
    snr_db = forms.IntegerField(
        label=_("Speech against noise, in dB"),
        help_text=_("Lower is harder. From −30 to 20."),
        min_value=-30,
        max_value=20,
        initial=0,
        required=False,
    )

    def __init__(self, data: Any, *, language: str = "", like: Run | None = None) -> None:
        """It starts from the drill `like`, or else from the first source in `language`."""
        super().__init__(data)
        self.sources = sources()
        in_language = [key for key, source in self.sources.items() if source.language == language]
        self.initial = {"source": next(iter(in_language), None)}
        if like:
            preset = next((name for name, snr_db in PRESETS_DB.items() if snr_db == like.snr_db), like.sound)
            self.initial = {**like.setup, "show": like.show, "length": like.length, "sound": preset}
        fields: dict[str, Any] = self.fields
        fields["source"].choices = [(key, source.name) for key, source in self.sources.items()]
        has_sound = any(source.has_sound for source in self.sources.values())
        fields["show"].choices = [choice for choice in Show.choices if has_sound or choice[0] != Show.SOUND]
        if not has_sound:
            del fields["sound"], fields["snr_db"]

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        self.chosen_source = source = self.sources[data["source"]]
        sound = data.get("sound") or Sound.OFF
        snr_db = data["snr_db"] if sound == Sound.NOISE else PRESETS_DB.get(sound)
        if sound == Sound.NOISE and snr_db is None:
            raise forms.ValidationError({"snr_db": _("Give the level of the noise.")})
        if sound == Sound.OFF and Show.SOUND in (data["show"] if isinstance(data["show"], list) else [data["show"]]):
            raise forms.ValidationError({"sound": _("“Sound only” needs sound. Turn it on, or choose another view.")})
        if sound != Sound.OFF and not source.has_sound:
            raise forms.ValidationError({"sound": _("This speaker is silent. Choose “No sound”, or another speaker.")})
        self.setup = {"source": source.key, "language": source.language, "kind": data["kind"], "snr_db": snr_db}
        self.setup["sound"] = sound if snr_db is None else Sound.NOISE
        if len(set(source.looks(Run(**self.setup)).values())) < 2:
            raise forms.ValidationError(
                {"kind": _("This speaker has too few of these. Choose another kind or speaker.")}
            )


class DrillForm(SetupForm):
    length = forms.IntegerField(label=_("Questions"), min_value=1, max_value=100, initial=10)

    def drill(self) -> dict[str, Any]:
        """The fields of a Run or an Assignment."""
        own = self.cleaned_data.keys() - {*self.setup}
        return {**self.setup, **{name: self.cleaned_data[name] for name in own}}


class AssignmentForm(DrillForm):
    show = forms.ChoiceField(label=_("View"), initial=Show.MOUTH)
    kind = forms.ChoiceField(label=_("What to read"), choices=Kind)
    days_per_week = forms.IntegerField(label=_("Days a week"), min_value=1, max_value=7, initial=5)
    message = forms.CharField(label=_("Message to the patient"), max_length=500, required=False)


class ExperimentForm(SetupForm):
    name = forms.CharField(label=_("Name"), help_text=_("Participants see it."), max_length=100)
    show = forms.MultipleChoiceField(label=_("Views"), initial=Show.values[:-1], widget=forms.CheckboxSelectMultiple)
    count = forms.IntegerField(
        label=_("Items in each view"),
        help_text=_("Every view shows the same items. Each takes about six seconds."),
        min_value=2,
        max_value=200,
        initial=20,
    )
    field_order = ("name",)
