"""The link that creates the first admin. It works only while there is none."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from lipweb.accounts.models import Role, User


def is_needed() -> bool:
    return not User.objects.filter(role=Role.ADMIN).exists()


def setup_path() -> str | None:
    return reverse("accounts:setup", args=[_token()]) if is_needed() else None


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and is_needed()


def _token() -> str:
    return salted_hmac("lipweb.first-admin", "", algorithm="sha256").hexdigest()[:32]
