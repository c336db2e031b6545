from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from analysis.coaching.calibration import CLOSED_B
from analysis.phonetics.vowels import Target
from lipweb.targets.models import FitCheck

SIZES = ("a", "b", "a_radius", "b_radius")
LEAST_RADIUS_PERCENT = 2  # about 1 mm, the error of measuring
AXES = {"ab": _("Width and opening"), "a": _("Width (A) alone"), "b": _("Opening (B) alone")}


def percent_field(label: Any, least: float, most: float) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=least, max_value=most)


class TargetForm(forms.Form):
    """Sizes are in percent of the resting width."""

    a = percent_field(_("Width (A), %"), 0, 150)
    a_radius = percent_field(_("Tolerance, ±"), LEAST_RADIUS_PERCENT, 100)
    b = percent_field(_("Opening (B), %"), 100 * CLOSED_B, 120)
    b_radius = percent_field(_("Tolerance, ±"), LEAST_RADIUS_PERCENT, 100)
    axes = forms.ChoiceField(label=_("Score on"), choices=AXES)

    def __init__(self, data: Any, target: Target) -> None:
        super().__init__(data, initial={"axes": target.axes, **{n: round(100 * getattr(target, n), 1) for n in SIZES}})
        self.before = target

    def target(self) -> Target:
        """Left as shown, it is exactly the target that it was, so that rounding never makes a new version."""
        if not self.has_changed():
            return self.before
        a, b, a_radius, b_radius = (round(self.cleaned_data[name] / 100, 3) for name in SIZES)
        return Target(a, b, a_radius, b_radius, self.cleaned_data["axes"])


class FitForm(forms.ModelForm):
    fits = forms.TypedChoiceField(
        label=_("Does the line follow the inner edge of the lips?"),
        choices=[(True, _("Yes, spread, open and round")), (False, _("No, so scores cannot be trusted"))],
        coerce=lambda answer: answer == "True",
        widget=forms.RadioSelect,
    )
    resting_width = forms.FloatField(min_value=0.1, max_value=1.5, required=False, widget=forms.HiddenInput)

    class Meta:
        model = FitCheck
        fields = ("fits", "note")
