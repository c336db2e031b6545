from django.core.management import call_command

from lipweb.core.locks import lock


def migrate() -> None:
    """Bring the database up to date. Server processes that start together take turns."""
    with lock("migrate"):
        call_command("migrate", verbosity=0, interactive=False)
