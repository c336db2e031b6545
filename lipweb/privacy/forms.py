from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.accounts import throttle
from lipweb.accounts.models import User

SELF, GUARDIAN = "self", "guardian"


class ConsentForm(forms.Form):
    signer = forms.ChoiceField(label=_("Who agrees?"), widget=forms.RadioSelect)
    guardian = forms.CharField(label=_("Full name of the parent or guardian"), max_length=100, required=False)

    def __init__(self, data: Any, *, is_minor: bool) -> None:
        super().__init__(data)
        choices = [(SELF, _("I do. I am an adult.")), (GUARDIAN, _("A parent or guardian does."))]
        self.fields["signer"].choices = choices  # type: ignore[attr-defined]
        if is_minor:
            del self.fields["signer"]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("signer") == SELF:
            data["guardian"] = ""
        elif not self.errors and not data["guardian"]:
            self.add_error("guardian", _("A parent or guardian must type their name here."))


class PasswordForm(forms.Form):
    """Guards a step that cannot be undone against whoever finds the screen unlocked."""

    password = forms.CharField(
        label=_("Your password"), strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, data: Any, user: User, address: str) -> None:
        super().__init__(data)
        self.user, self.address = user, address

    def clean_password(self) -> str:
        if not throttle.admit(self.user.username, self.address):
            raise forms.ValidationError(_("Too many tries. Wait %d minutes.") % throttle.WINDOW_MINUTES)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("The password is wrong. Try again."))
        throttle.forget(self.user.username)
        return ""
