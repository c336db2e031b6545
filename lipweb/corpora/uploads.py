"""Files on their way into a corpus, in chunks. An upload that was cut goes on from its last byte."""

import os
import shutil
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.template.defaultfilters import filesizeformat
from django.utils.translation import gettext as _

from analysis.corpus.paths import is_ignored
from analysis.errors import InputError
from lipweb.corpora.models import MAX_PATH_LENGTH, Corpus, Upload
from lipweb.corpora.report import storable

CHUNK_BYTES = 4 * 2**20  # the server holds a whole request at once
MAX_CHUNKS = 100  # small files sent in one request
MAX_OFFERS = 500  # files named in one request
MAX_FILE_BYTES = 500 * 10**9  # four hours of uncompressed PAL video take 300 GB
SPARE_BYTES = 200 * 2**20  # kept free, so that learners' trials can still be saved


class Offer(NamedTuple):
    """A file as the sender sees it. One that agrees in all three is taken to be the same file."""

    path: str
    size: int
    modified_ms: int


def clean_path(written: str) -> str:
    """A relative path with forward slashes, in one Unicode form."""
    parts = unicodedata.normalize("NFC", storable(written)).replace("\\", "/").split("/")
    if ".." in parts or not parts[0] or parts[0][1:] == ":":
        raise InputError(_("The path %(path)r leads outside its folder.") % {"path": storable(written)[:100]})
    path = "/".join(part for part in parts if part not in ("", "."))
    if len(path) > MAX_PATH_LENGTH:
        raise InputError(_("The path %(path)r… is too long. Shorten its names.") % {"path": path[:100]})
    return path


def require_space(size: int) -> None:
    if size > (free := max(shutil.disk_usage(settings.DATA_DIR).free - SPARE_BYTES, 0)):
        sizes = {"size": filesizeformat(size), "free": filesizeformat(free)}
        raise InputError(_("This needs %(size)s, and the server has %(free)s free. Free some space first.") % sizes)


@transaction.atomic
def begin(corpus: Corpus, offers: Sequence[Offer]) -> list[Upload | None]:
    """For each file its upload, which may be under way already. None if the corpus has it or would ignore it."""
    offers = [offer._replace(path=clean_path(offer.path)) for offer in offers]
    paths = [offer.path for offer in offers]
    held = set(corpus.files.filter(path__in=paths).values_list(*Offer._fields))
    begun = {Offer(row.path, row.size, row.modified_ms): row for row in corpus.uploads.filter(path__in=paths)}
    wanted = [offer for offer in dict.fromkeys(offers) if offer not in held and not is_ignored(offer.path)]
    for offer in wanted:
        if not 0 <= offer.size <= MAX_FILE_BYTES:
            limit = filesizeformat(MAX_FILE_BYTES)
            raise InputError(_("%(path)s is over %(limit)s. Split it.") % {"path": offer.path, "limit": limit})
    require_space(sum(offer.size - (begun[offer].received if offer in begun else 0) for offer in wanted))
    discard([row for offer, row in begun.items() if offer not in wanted and not row.is_complete])
    uploads = {offer: begun.get(offer) or Upload(corpus=corpus, **offer._asdict()) for offer in wanted}
    Upload.objects.bulk_create(upload for upload in uploads.values() if upload.pk is None)
    return [uploads.get(offer) for offer in offers]


def write_chunk(upload: Upload, offset: int, chunk: bytes) -> int:
    """Returns how many bytes have now arrived. A chunk sent twice does no harm, and one sent too early is dropped."""
    if offset < 0 or offset + len(chunk) > upload.size:
        raise InputError(_("The file has changed while it was being sent. Add it again."))
    if upload.is_complete or offset > upload.received:
        return upload.received
    require_space(len(chunk))
    upload.location.parent.mkdir(parents=True, exist_ok=True)
    with open(upload.location, "r+b", opener=lambda path, flags: os.open(path, flags | os.O_CREAT, 0o600)) as file:
        file.seek(offset)
        file.write(chunk)
    if (received := upload.received) == upload.size:
        upload.is_complete = True
        Upload.objects.filter(pk=upload.pk).update(is_complete=True)
    return received


def copy_in(corpus: Corpus, path: str, source: Path) -> None:
    """Send a file from this machine's disk."""
    status = source.stat()
    [upload] = begin(corpus, [Offer(path, status.st_size, status.st_mtime_ns // 10**6)])
    if upload is None:
        return
    with source.open("rb") as file:
        file.seek(offset := upload.received)
        while not upload.is_complete:
            chunk = file.read(min(CHUNK_BYTES, upload.size - offset))
            if not chunk and offset < upload.size:
                raise InputError(_("The file has changed while it was being sent. Add it again."))
            offset = write_chunk(upload, offset, chunk)


def discard(uploads: Sequence[Upload]) -> None:
    locations = [upload.location for upload in uploads]
    Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).delete()

    def remove_files() -> None:
        for location in locations:
            location.unlink(missing_ok=True)

    transaction.on_commit(remove_files)
