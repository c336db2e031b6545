"""Setting someone else's password."""

from lipweb.accounts import throttle
from lipweb.accounts.forms import ResetPasswordForm
from lipweb.accounts.models import User
from lipweb.privacy import audit
from lipweb.privacy.changes import access_changed
from lipweb.privacy.models import Action


def reset(form: ResetPasswordForm, *, by: User) -> None:
    """Whoever sets a password could log in with it, so it goes into the log of every record that the account opens."""
    person = form.save()
    throttle.forget(person.username)
    audit.record(by, person.pk, Action.PASSWORD)
    for patient_id in person.cares.values_list("patient_id", flat=True):
        audit.record(by, patient_id, Action.PASSWORD, detail=audit.full_name(person))
    access_changed(person.pk)
