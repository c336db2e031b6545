from django import forms
from django.utils.translation import gettext_lazy as _

from lipweb.accounts.forms import FirstAdminForm
from lipweb.caseload.forms import language_choices
from lipweb.invitations.models import Invitation


class InviteTherapistForm(forms.ModelForm):
    class Meta:
        model = Invitation
        fields: tuple[str, ...] = ("name",)


class InvitePatientForm(InviteTherapistForm):
    language = forms.ChoiceField(label=_("Language of the vowels"), choices=language_choices)

    class Meta(InviteTherapistForm.Meta):
        fields = ("name", "language", "is_minor")
        help_texts = {"name": _("A first name or initials will do.")}


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Your code"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )


class AccountForm(FirstAdminForm):
    """A username, a name and a password. The role is never the visitor's to choose."""
