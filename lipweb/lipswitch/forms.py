from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.lipswitch.models import Board, Place

MAX_PHRASE_LENGTH = 120


class BoardForm(forms.ModelForm):  # type: ignore[type-arg]
    """The timing, and a field for each place that the board has now."""

    class Meta:
        model = Board
        fields = ("mode", "slots", "slot_s", "pause_s", "hold_s")
        widgets = {
            "mode": forms.RadioSelect,
            **{name: forms.NumberInput({"step": 0.1}) for name in ("slot_s", "pause_s", "hold_s")},
        }
        help_texts = {
            "slots": _("Changing this changes every phrase's code. Save to see the new ones."),
            "slot_s": _("From 0.4 to 4. Start slow, such as 1.5."),
            "pause_s": _("From 1 to 8."),
            "hold_s": _("From 1 to 4. A hold starts a phrase, and another confirms it."),
        }

    def __init__(self, data: Any, board: Board) -> None:
        super().__init__(data, instance=board)
        self._places, self._stored = board.places, board.phrases
        for place in self._places:
            label = _("Phrase %d") % (place.number + 1)
            self.fields[_name(place)] = forms.CharField(
                label=label, initial=place.phrase, max_length=MAX_PHRASE_LENGTH, required=False
            )

    def phrase_fields(self) -> list[tuple[Place, forms.BoundField]]:
        return [(place, self[_name(place)]) for place in self._places]

    def clean(self) -> None:
        """A place that was not sent keeps its phrase, as the page may date from when there were fewer."""
        super().clean()
        typed = [
            self.cleaned_data.get(_name(place), "") if _name(place) in self.data else place.phrase
            for place in self._places
        ]
        self.instance.phrases = typed + self._stored[len(typed) :]
        reached = Board(mode=self.cleaned_data.get("mode", ""), slots=self.cleaned_data.get("slots") or 1).places
        if not self.errors and not any(self.instance.phrases[: len(reached)]):
            raise forms.ValidationError(_("Fill in at least one of the first %d phrases.") % len(reached))


def _name(place: Place) -> str:
    return f"phrase_{place.number}"
