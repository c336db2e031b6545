"""Slows down password guessing.

All server processes share the count. It is in the database even where there is Redis, so that losing Redis neither
resets it nor stops anyone logging in.
"""

from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from lipweb.accounts.models import LoginAttempt

WINDOW_MINUTES = 10
TRIES_PER_NAME_AND_ADDRESS = 8  # room for a child's typing
TRIES_PER_NAME = 40  # higher, so that one stranger cannot lock a person out
TRIES_PER_ADDRESS = 100  # a whole classroom may share one


@transaction.atomic
def admit(username: str, address: str) -> bool:
    """Count an attempt, unless there have been too many. Counting comes first, so that parallel guesses count too."""
    if connection.vendor == "postgresql":  # on SQLite every transaction holds the lock
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {LoginAttempt._meta.db_table} IN EXCLUSIVE MODE")
    LoginAttempt.objects.filter(made_at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
    for_name = LoginAttempt.objects.filter(name_hash=_hashed(username))
    if (
        for_name.filter(address=address).count() >= TRIES_PER_NAME_AND_ADDRESS
        or for_name.count() >= TRIES_PER_NAME
        or LoginAttempt.objects.filter(address=address).count() >= TRIES_PER_ADDRESS
    ):
        return False
    LoginAttempt.objects.create(name_hash=_hashed(username), address=address)
    return True


def forget(username: str) -> None:
    LoginAttempt.objects.filter(name_hash=_hashed(username)).delete()


def _hashed(username: str) -> str:
    return salted_hmac("lipweb.login", username.casefold(), algorithm="sha256").hexdigest()
