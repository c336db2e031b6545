"""The demo's accounts. Their usernames hold a colon, which no form accepts, so no real account can pass for one."""

from django.db.models import Q

from lipweb.accounts.models import User

PREFIX = "demo:"
SYNTHETIC = Q(username__startswith=PREFIX)


def is_synthetic(user: User) -> bool:
    return user.username.startswith(PREFIX)
