from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.corpora.models import Corpus, Recording
from lipweb.exports.formats import FORMATS, OVERLAY
from lipweb.exports.selection import tracks_for


class ExportForm(forms.Form):
    """For one recording, or else for the whole corpus or one of its speakers."""

    def __init__(self, data: Any, corpus: Corpus, methods: list[str], recording: Recording | None) -> None:
        super().__init__(data)
        self.corpus, self.recording = corpus, recording
        is_video = recording is not None and recording.kind == "video"
        formats = [(key, kind.label) for key, kind in FORMATS.items() if key != OVERLAY or is_video]
        self.fields["format"] = forms.ChoiceField(
            label=_("What"), choices=formats, initial=formats[0][0], widget=forms.RadioSelect
        )
        self.fields["method"] = forms.ChoiceField(label=_("Method"), choices=[(name, name) for name in methods])
        if recording is None:
            names = corpus.speakers.order_by("name").values_list("name", flat=True)
            speakers = [("", _("All speakers")), *((name, name) for name in names)]
            self.fields["speaker"] = forms.ChoiceField(label=_("Speaker"), choices=speakers, required=False)
        self.fields["decimal_comma"] = forms.BooleanField(
            label=_("CSV with decimal commas and semicolons"),
            help_text=_("For Excel in French, German, Hungarian and the like, and for R's read.csv2."),
            required=False,
        )

    def clean(self) -> dict[str, Any]:
        values = {"speaker": "", "recording": self.recording and self.recording.pk, **self.cleaned_data}
        if (
            not self.errors
            and not tracks_for(self.corpus, values["method"], values["speaker"], values["recording"]).exists()
        ):
            raise forms.ValidationError(
                _("This method has not measured that yet. Run the correction, or pick another.")
            )
        return values
