import fcntl

from django.conf import settings
from django.core.management import call_command


def migrate() -> None:
    """Bring the database up to date. Server processes that start together take turns."""
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        call_command("migrate", verbosity=0, interactive=False)
