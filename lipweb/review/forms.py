from django import forms
from django.db import transaction

from lipweb.practice import sessions
from lipweb.review.models import Note, Ruling


class NoteForm(forms.ModelForm):
    class Meta:
        model = Note
        fields = ("text",)
        widgets = {"text": forms.Textarea({"rows": 3})}


class RulingForm(forms.ModelForm):
    class Meta:
        model = Ruling
        fields = ("outcome", "reason")

    @transaction.atomic
    def overrule(self) -> None:
        """Agreeing with the measured outcome takes an earlier ruling back."""
        ruling = self.save()
        trial = ruling.trial
        trial.ruling = "" if ruling.outcome == trial.outcome else ruling.outcome
        trial.save(update_fields=["ruling"])
        sessions.recount(trial)
