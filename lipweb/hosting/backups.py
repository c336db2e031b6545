"""A whole installation as one zip file: `backup.json`, `database`, and the data folder's files under `data/`."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from analysis.errors import InputError
from lipweb.accounts.models import User
from lipweb.core.locks import lock
from lipweb.corpora import archives
from lipweb.corpora.models import Corpus, Upload
from lipweb.corpora.uploads import require_space
from lipweb.hosting import databases
from lipweb.hosting.migrating import migrate
from lipweb.jobs import control, leases
from lipweb.jobs.models import Piece

FORMAT = 1
MANIFEST, DATABASE, FILES = "backup.json", "database", "data"
# All that the data folder holds besides these is the database, or is made again when needed.
KEPT = ("secret-key", "corpora")


def back_up(target: Path) -> int:
    """Returns the number of files. They are first hard-linked aside, which is quick, so the site can go on."""
    if target.exists():
        raise InputError(f"{target} exists already. Choose another name.")
    if not _is_in_use():
        raise InputError(f"The installation in {settings.DATA_DIR} is empty. Check LIPWEB_DATA_DIR and DATABASE_URL.")
    with _staging() as staging, _private_draft(target) as draft, ZipFile(draft, "w", strict_timestamps=False) as out:
        manifest = {
            "format": FORMAT,
            "lipweb": version("lipweb"),
            "made_at": timezone.now().isoformat(),
            "database": connection.vendor,
            "migrations": sorted(MigrationLoader(connection).applied_migrations),
        }
        databases.dump(staging / DATABASE, lambda: _link_files(staging / FILES))
        out.writestr(MANIFEST, json.dumps(manifest))
        out.write(staging / DATABASE, DATABASE, ZIP_DEFLATED)
        files = sorted(path for path in (staging / FILES).rglob("*") if not path.is_dir())
        for path in [*files, *(staging / FILES).glob("corpora/*")]:  # an empty corpus needs its folder too
            out.write(path, path.relative_to(staging))
    return len(files)


def restore(source: Path, *, replace: bool) -> None:
    """Nothing changes until the whole backup has been unpacked and has passed its checksums."""
    if _is_in_use() and not replace:
        raise InputError("This installation has data already. Add --replace to lose it and take the backup.")
    with _staging() as staging:
        _unpack(source, staging)
        with control.paused():  # or a restored job could go on with the old files
            databases.load(staging / DATABASE)
            _swap_files(staging)
            migrate()
            _reopen_unfinished_work()


def _swap_files(staging: Path) -> None:
    for name in KEPT:
        live, restored = settings.DATA_DIR / name, staging / FILES / name
        if live.is_dir():
            live.rename(staging / f"old-{name}")
        if restored.exists():
            restored.replace(live)
    (settings.DATA_DIR / "secret-key").chmod(0o600)


def _is_in_use() -> bool:
    has_tables = Corpus._meta.db_table in connection.introspection.table_names()
    return has_tables and (User.objects.exists() or Corpus.objects.exists())


@contextmanager
def _staging() -> Iterator[Path]:
    """An empty folder on the data disk, for one backup or restore at a time."""
    folder = settings.DATA_DIR / "staging"
    with ExitStack() as held:
        try:
            held.enter_context(lock("staging", wait=False))
        except BlockingIOError:
            raise InputError("Another backup or restore is running. Wait for it to end.") from None
        shutil.rmtree(folder, ignore_errors=True)  # left by one that was killed
        (folder / FILES).mkdir(parents=True)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


@contextmanager
def _private_draft(target: Path) -> Iterator[Path]:
    """A file that only its owner can read, and that gets the target's name once it is whole and on the disk."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        draft.touch(0o600)
        yield draft
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _link_files(folder: Path) -> None:
    for name in KEPT:
        _link(settings.DATA_DIR / name, folder / name)


def _link(source: Path, target: Path) -> None:
    """In reverse order of name, so that a file moving from incoming/ to files/ is found in one or the other."""
    with suppress(FileNotFoundError):
        if source.is_dir():
            target.mkdir()
            for child in sorted(source.iterdir(), reverse=True):
                _link(child, target / child.name)
        else:
            target.hardlink_to(source)


def _unpack(source: Path, folder: Path) -> None:
    with source.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                _check_manifest(json.loads(archive.read(MANIFEST)))
                require_space(sum(member.file_size for member in archive.infolist()))
                archive.getinfo(DATABASE)
                archive.extractall(folder)
        except InputError:
            raise
        except (*archives.DAMAGE, KeyError, TypeError):
            raise InputError(f"{source} is damaged, or is not a backup made by `lipweb backup`.") from None


def _check_manifest(manifest: dict[str, Any]) -> None:
    known = MigrationLoader(None).disk_migrations
    if manifest["format"] != FORMAT or any(tuple(migration) not in known for migration in manifest["migrations"]):
        raise InputError(f"This backup is from a later lipweb ({manifest['lipweb']}). Upgrade, then restore it.")
    if manifest["database"] != connection.vendor:
        raise InputError(
            f"This backup is of a {manifest['database']} database, and this installation uses {connection.vendor}. "
            "Set DATABASE_URL to match."
        )


def _reopen_unfinished_work() -> None:
    """Queue the pieces that were running, and ask again for uploads whose last bytes came too late for the backup."""
    leases.release(Piece.objects.exclude(worker="").values_list("worker", flat=True), crashed=False)
    for upload in Upload.objects.filter(is_complete=True, sha256=""):
        if not upload.location.exists() or upload.location.stat().st_size < upload.size:
            Upload.objects.filter(pk=upload.pk).update(is_complete=False)
