"""Everything stored about one person: each row that reaches their account through cascading keys.

The download and the deletion both follow those keys, so they cover the same rows, in every app, with no list to keep.
"""

import base64
import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from typing import IO, Any

from django.db import connection, models, transaction
from django.db.models.deletion import get_candidate_relations_to_delete
from django.template.loader import render_to_string

from analysis.formats.tables import write_csv
from lipweb.accounts import throttle
from lipweb.accounts.models import User
from lipweb.privacy.changes import access_changed

SECRET_FIELDS = {"password", "connection"}


def tables(user: User) -> dict[str, models.QuerySet[Any]]:
    """By the model's label, such as `practice.trial`."""
    ways: dict[type[models.Model], models.Q] = defaultdict(models.Q)
    for model, lookup in _owned(User, "pk", ()):
        ways[model] |= models.Q(**{lookup: user.pk})
    return {model._meta.label_lower: model._base_manager.filter(way).order_by("pk") for model, way in ways.items()}


def _owned(model: Any, lookup: str, above: tuple[Any, ...]) -> Iterator[tuple[type[models.Model], str]]:
    yield model, lookup
    relation: Any
    for relation in get_candidate_relations_to_delete(model._meta):
        if relation.on_delete is models.CASCADE and relation.related_model not in (*above, model):
            yield from _owned(relation.related_model, f"{relation.field.name}__{lookup}", (*above, model))


def write_archive(user: User, out: IO[bytes]) -> None:
    """A zip with one CSV for each table that holds something."""
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("README.txt", render_to_string("privacy/download.txt"))
        for label, rows in tables(user).items():
            if rows.exists():
                names = [field.attname for field in rows.model._meta.fields if field.name not in SECRET_FIELDS]
                with io.TextIOWrapper(archive.open(f"{label}.csv", "w"), "utf-8-sig", newline="") as table:
                    write_csv(table, names, (map(_cell, row) for row in rows.values_list(*names).iterator()))


def _cell(value: Any) -> Any:
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


@transaction.atomic
def erase(user: User) -> None:
    throttle.forget(user.username)
    access_changed(user.pk)
    user.delete()
    transaction.on_commit(_empty_journal)


def _empty_journal() -> None:
    """SQLite overwrites deleted rows, but old copies of them stay in its write-ahead log until that is emptied."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
