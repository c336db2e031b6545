from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm, SetPasswordForm
from django.utils.translation import gettext_lazy as _

from lipweb.accounts import throttle
from lipweb.accounts.models import User

PASSWORD_HELP = _("At least 8 characters, and hard to guess.")


@cache
def time_zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in sorted(available_timezones() - {"localtime", "Factory"})]


class BrowserZoneField(forms.CharField):
    """The time zone that the page's script reports, or blank if it is not one that we know."""

    widget = forms.HiddenInput(attrs={"data-time-zone": True})

    def clean(self, value: Any) -> str:
        return value if value in dict(time_zone_choices()) else ""


class LoginForm(AuthenticationForm):
    time_zone = BrowserZoneField(required=False)
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": _("The username or password is wrong. Try again."),
    }

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username")
        if not username or not self.cleaned_data.get("password") or self.request is None:
            return self.cleaned_data
        if not throttle.admit(username, self.request.META.get("REMOTE_ADDR", "")):
            raise forms.ValidationError(
                _("Too many tries. Wait %(minutes)d minutes, or ask your therapist or admin for a new password."),
                params={"minutes": throttle.WINDOW_MINUTES},
            )
        cleaned = super().clean()
        throttle.forget(username)
        return cleaned


class ShortPasswordHelp(forms.BaseForm):
    """Replaces Django's list of rules with one plain line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if name.endswith("password1"):
                field.help_text = PASSWORD_HELP
            elif name.endswith("password2"):
                field.label, field.help_text = _("The same password again"), ""


class NewUserForm(ShortPasswordHelp, BaseUserCreationForm):
    class Meta:
        model = User
        fields = ("username", "name", "role")
        help_texts = {"username": _("For logging in. No spaces."), "name": _("Optional. Shown on pages.")}


class FirstAdminForm(NewUserForm):
    time_zone = BrowserZoneField(required=False)

    class Meta(NewUserForm.Meta):
        fields = ("username", "name", "time_zone")


class ChangePasswordForm(ShortPasswordHelp, PasswordChangeForm):
    pass


class ResetPasswordForm(ShortPasswordHelp, SetPasswordForm):
    pass


class ProfileForm(forms.ModelForm):
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=time_zone_choices)

    class Meta:
        model = User
        fields = ("name", "time_zone")


class PersonForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ("name", "role", "is_active")
        help_texts = {"is_active": _("Turn this off to lock the account. Nothing is deleted.")}
