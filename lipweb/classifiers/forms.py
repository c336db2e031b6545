from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.classifying.registry import CLASSIFIERS
from analysis.errors import InputError
from analysis.evaluating.designs import FOLDS, MOST_SEED, Design
from lipweb.classifiers import labelling, training
from lipweb.classifiers.models import PublishedTargets
from lipweb.corpora.models import Corpus


class SpeakersForm(forms.Form):
    """Offers only the filters that would tell this corpus's speakers apart."""

    sex = forms.ChoiceField(label=_("Sex"), required=False)
    age_group = forms.ChoiceField(label=_("Age group"), required=False)
    speaker = forms.ChoiceField(label=_("Speaker"), required=False)

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data)
        self.corpus = corpus
        for name, column in (("sex", "sex"), ("age_group", "age_group"), ("speaker", "name")):
            self._offer(name, column, _("All"))

    def _offer(self, name: str, column: str, blank: Any) -> None:
        values = sorted(set(self.corpus.speakers.values_list(column, flat=True)))
        self.fields[name].choices = [("", blank), *((value, value) for value in values if value)]  # type: ignore[attr-defined]
        if len(values) < 2:
            del self.fields[name]

    def filters(self) -> dict[str, Any]:
        sex, age_group, speaker = (self.cleaned_data.get(name, "") for name in ("sex", "age_group", "speaker"))
        return {"sex": sex, "age_group": age_group, "speakers": (speaker,) if speaker else ()}

    def clean(self) -> None:
        try:
            if not self.errors:
                self.check()
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def check(self) -> None:
        self.recordings = training.admitted(self.corpus, Design(**self.filters()))


class RunForm(SpeakersForm):
    classifiers = forms.MultipleChoiceField(
        label=_("Classifiers"),
        choices=[(name, f"{name} · {entry.title}") for name, entry in CLASSIFIERS.items()],
        initial=["default"],
        widget=forms.CheckboxSelectMultiple,
    )
    with_raw = forms.BooleanField(
        label=_("Also run on raw A and B"),
        help_text=_("For gaussian and hmm. It shows what correcting the tracker is worth."),
        required=False,
    )
    split = forms.ChoiceField(
        label=_("Split"),
        choices=[
            ("clip", _("Folds by recording")),
            ("random", _("80/20 by token, as Liu and others")),
            ("speaker", _("Leave one speaker out")),
        ],
        help_text=_("Only a split by speaker says how a model does on new people."),
    )
    train_on = forms.ChoiceField(
        label=_("Train only on"), help_text=_("With the split by speaker: all the others are tested."), required=False
    )
    folds = forms.IntegerField(label=_("Folds"), min_value=FOLDS[0], max_value=FOLDS[1], initial=Design.folds)
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=MOST_SEED, initial=0)
    field_order = ("classifiers", "with_raw", "split", "train_on", "folds", "seed")

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data, corpus)
        self._offer("train_on", "name", _("Everyone but the one tested"))

    def check(self) -> None:
        super().check()
        data = self.cleaned_data
        if data["split"] == "speaker" and len(set(self.recordings.values_list("speaker", flat=True))) < 2:
            raise InputError(_("A split by speaker needs labelled recordings of two speakers or more."))
        shared = {name: data[name] for name in ("split", "folds", "seed")} | self.filters()
        train_on = (data["train_on"],) if data.get("train_on") else ()
        self.designs = [
            Design(name, raw=raw, train_on=train_on, curve=True, **shared)
            for name in dict.fromkeys(data["classifiers"])
            for raw in {False, data["with_raw"] and CLASSIFIERS[name].reads_plane}
        ]


class LabelForm(forms.Form):
    corpus = forms.ModelChoiceField(Corpus.objects.none(), label=_("Corpus"), empty_label=None)
    mode = forms.ChoiceField(
        label=_("Recordings"),
        choices=[
            (labelling.UNLABELLED, _("Those without labels")),
            (labelling.KEEP_TIMES, _("All, keeping the times of labelled vowels")),
            (labelling.FIND, _("All, finding the vowels from the lips")),
        ],
    )

    def __init__(self, data: Any, corpus: Corpus) -> None:
        super().__init__(data, initial={"corpus": corpus})
        self.fields["corpus"].queryset = Corpus.objects.filter(language=corpus.language).order_by("name")  # type: ignore[attr-defined]

    def clean(self) -> None:
        if not self.errors and not labelling.chosen(self.cleaned_data["corpus"], self.cleaned_data["mode"]).exists():
            raise forms.ValidationError(_("That corpus has no such recordings. Upload some, or choose all."))


class PublishForm(forms.ModelForm):
    previewed = forms.CharField(widget=forms.HiddenInput)

    class Meta:
        model = PublishedTargets
        fields = ("name",)
        labels = {"name": _("Name that learners see")}

    def __init__(self, data: Any, corpus: Corpus, digest: str) -> None:
        is_stale = data is not None and data.get("previewed") != digest
        if is_stale:
            data = {"name": data.get("name"), "previewed": digest}
        super().__init__(data, initial={"previewed": digest})
        self._is_stale, self._language = is_stale, corpus.language

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if PublishedTargets.objects.filter(corpus__language=self._language, name__iexact=name).exists():
            raise forms.ValidationError(_("A set of this name is already published. Choose another name."))
        return name

    def clean(self) -> None:
        if self._is_stale:
            raise forms.ValidationError(_("The corpus has changed. Look at the new preview, then publish."))
