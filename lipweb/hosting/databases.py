"""Copying a live database out and back in, each engine by its own means."""

import os
import shutil
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.db import connection, transaction

from analysis.errors import InputError
from lipweb.jobs.models import Job


def dump(target: Path, while_still: Callable[[], None]) -> None:
    """Write a snapshot. `while_still` runs just before it is taken, while no job can save. Only that part blocks."""
    (_dump_sqlite if connection.vendor == "sqlite" else _dump_postgresql)(target, while_still)


def load(source: Path) -> None:
    """Replace the whole database in one transaction. Processes that have it open see the new content."""
    (_load_sqlite if connection.vendor == "sqlite" else _load_postgresql)(source)


def _open_sqlite() -> closing[sqlite3.Connection]:
    wait_s = connection.settings_dict["OPTIONS"]["timeout"]
    return closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=wait_s, isolation_level=None))


def _dump_sqlite(target: Path, while_still: Callable[[], None]) -> None:
    with _open_sqlite() as reader, closing(sqlite3.connect(target)) as copy:
        with transaction.atomic():  # takes the write lock
            while_still()
            reader.execute("BEGIN")
            reader.execute("SELECT 1 FROM sqlite_master").fetchall()  # the first read fixes what the rest will see
        reader.backup(copy)


def _load_sqlite(source: Path) -> None:
    with closing(sqlite3.connect(source)) as copy, _open_sqlite() as live:
        copy.backup(live)


def _dump_postgresql(target: Path, while_still: Callable[[], None]) -> None:
    with connection.get_new_connection(connection.get_connection_params()) as reader:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {Job._meta.db_table} IN EXCLUSIVE MODE")
            while_still()
            [snapshot] = reader.execute("SELECT pg_export_snapshot()").fetchone()
        plain = ("--no-owner", "--no-privileges")
        _run_client("pg_dump", f"--snapshot={snapshot}", *plain, "--format=custom", f"--file={target}")


def _load_postgresql(source: Path) -> None:
    """pg_restore's own --clean would trip over tables that are newer than the backup."""
    script = source.with_suffix(".sql")
    _run(["pg_restore", "--no-owner", "--no-privileges", f"--file={script}", str(source)], {})
    tables = ", ".join(map(connection.ops.quote_name, connection.introspection.table_names()))
    clear = [f"--command=DROP TABLE {tables} CASCADE"] if tables else []
    _run_client("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", *clear, f"--file={script}")


def _run_client(program: str, *options: str) -> None:
    """pg_dump takes the same connection options as psql. The password goes in the environment."""
    command, environment = connection.client.settings_to_cmd_args_env(connection.settings_dict, options)
    _run([program, *command[1:]], environment or {})


def _run(command: list[str], environment: dict[str, str]) -> None:
    if not shutil.which(command[0]):
        raise InputError(f"{command[0]} was not found. Install PostgreSQL's client (Debian: postgresql-client).")
    result = subprocess.run(command, env={**os.environ, **environment}, capture_output=True, text=True)
    if result.returncode:
        raise InputError(f"{command[0]} failed: {result.stderr.strip()}")
