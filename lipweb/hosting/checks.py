"""What `lipweb check --deploy` asks beyond Django's own checks."""

import stat
from typing import Any

from django.conf import settings
from django.core import checks


def check_deployment(**_: Any) -> list[checks.CheckMessage]:
    faults = {
        "lipweb.W001": (
            not settings.BEHIND_PROXY,
            "The site is not set up for HTTPS.",
            "Put it behind a proxy such as Caddy and set LIPWEB_PROXY=1. That also settles the security.W warnings.",
        ),
        "lipweb.W002": (
            not settings.PUBLIC_HOSTS or "*" in settings.PUBLIC_HOSTS,
            "The site's host name is not set.",
            "Set LIPWEB_HOSTS to the name that users type, such as lips.example.org.",
        ),
        "lipweb.W003": (
            settings.DATA_DIR.stat().st_mode & stat.S_IRWXO,
            "Other users of this machine can open the data folder.",
            f"Run: chmod o= {settings.DATA_DIR}",
        ),
    }
    return [checks.Warning(text, hint=hint, id=code) for code, (found, text, hint) in faults.items() if found]
