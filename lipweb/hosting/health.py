"""Whether each part of an installation works."""

from collections.abc import Callable, Iterable

from django.db import connection

from lipweb.corpora.uploads import require_space
from lipweb.jobs import heartbeats

PATIENCE_S = 3


def _database() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return True


def _broker() -> bool:
    from lipweb.celery import app

    with app.connection_for_write(connect_timeout=PATIENCE_S) as broker:
        broker.ensure_connection(max_retries=0, timeout=PATIENCE_S)
        broker.default_channel.queue_declare(app.conf.task_default_queue)
    return True


def _disk() -> bool:
    require_space(1)
    return True


CHECKS: dict[str, Callable[[], bool]] = {
    "database": _database,
    "broker": _broker,
    "workers": lambda: heartbeats.count() > 0,
    "disk": _disk,
}


def report(parts: Iterable[str]) -> tuple[bool, str]:
    """Whether all of these parts work, and a line on each."""
    works = {part: _works(part) for part in parts}
    return all(works.values()), "".join(f"{part}: {'ok' if ok else 'failing'}\n" for part, ok in works.items())


def _works(part: str) -> bool:
    try:
        return CHECKS[part]()
    except Exception:  # each database and broker has its own errors
        return False
