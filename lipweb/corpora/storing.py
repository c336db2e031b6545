"""The check's first stage: move complete uploads into the store, under their content's hash, and unpack archives."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZipFile

from django.utils.translation import gettext as _

from analysis.corpus.records import Problem
from analysis.errors import InputError
from lipweb.corpora import archives, report, uploads
from lipweb.corpora.models import Corpus, StoredFile, Upload
from lipweb.corpora.subjects import corpus_of
from lipweb.jobs.kinds import Part
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

BATCH_FILES = 200
FILE_COST_BYTES = 500_000  # handling a file takes as long as hashing this much


def plan(job: Job) -> Iterator[Part]:
    """An archive is a part of its own. Other files go in batches; a key lists the uploads' ids."""
    complete = list(corpus_of(job).uploads.filter(is_complete=True).order_by("pk"))
    plain = [upload for upload in complete if not archives.is_archive(upload.path)]
    batches = [plain[start : start + BATCH_FILES] for start in range(0, len(plain), BATCH_FILES)]
    for batch in batches + [[upload] for upload in complete if archives.is_archive(upload.path)]:
        weight = sum(upload.size + FILE_COST_BYTES for upload in batch)
        yield Part(" ".join(str(upload.pk) for upload in batch), batch[0].path, weight)


def run(work: Work) -> None:
    corpus = corpus_of(work.job)
    batch = list(corpus.uploads.filter(pk__in=work.key.split()).order_by("pk"))
    files: list[StoredFile] = []
    problems: list[Problem] = []
    for done, upload in enumerate(batch):
        if archives.is_archive(upload.path):
            _unpack(upload, work, files, problems)
        else:
            files.append(_store(upload))
            work.report(done / len(batch))
    with work.saving():
        problems += _record(corpus, files)
        paths = [item.path for item in batch] + [file.path for file in files]
        report.replace(corpus, report.Step.STORE, problems, paths=paths)
        uploads.discard(batch)


def remove_unused(corpus: Corpus) -> None:
    """Delete content that no path leads to any more. Only a job that has the corpus's turn may call this."""
    used = {corpus.location(*pair) for pair in corpus.files.values_list("sha256", "path")}
    used |= {corpus.location(*pair) for pair in corpus.uploads.exclude(sha256="").values_list("sha256", "path")}
    for location in set(corpus.folder.glob("files/*/*")) - used:
        location.unlink()


def _store(upload: Upload) -> StoredFile:
    if not upload.sha256:  # noted first, so that another try can tell where the file went
        upload.sha256 = _digest(upload.location)
        upload.save(update_fields=["sha256"])
    if upload.location.exists():
        _move(upload.location, upload.corpus.location(upload.sha256, upload.path))
    return StoredFile(path=upload.path, sha256=upload.sha256, size=upload.size, modified_ms=upload.modified_ms)


def _unpack(upload: Upload, work: Work, files: list[StoredFile], problems: list[Problem]) -> None:
    try:
        with ZipFile(upload.location) as archive:
            members = archives.members(archive, upload.path, upload.size)
            draft = work.scratch / "member"
            for done, (path, member) in enumerate(members.items()):
                work.report(done / len(members))
                try:
                    with archive.open(member) as source, draft.open("wb") as out:
                        shutil.copyfileobj(source, out)
                except archives.DAMAGE:
                    problems.append(Problem(path, _("It could not be unpacked."), _("Add the file itself.")))
                    continue
                files.append(StoredFile(path=path, sha256=_digest(draft), size=member.file_size))
                _move(draft, upload.corpus.location(files[-1].sha256, path))
    except InputError as error:
        problems.append(Problem(upload.path, str(error)))
    except archives.DAMAGE:
        problems.append(Problem(upload.path, _("This is not a whole zip file."), _("Zip the folder anew.")))


def _record(corpus: Corpus, files: list[StoredFile]) -> list[Problem]:
    """A new version of a label file replaces the old. A working recording stays, as marks may have been made on it."""
    latest = {file.path: file for file in files}
    recorded = dict(corpus.recordings.filter(is_unreadable=False).values_list("path", "sha256"))
    refused = [path for path, file in latest.items() if recorded.get(path, file.sha256) != file.sha256]
    for file in files:
        file.corpus = corpus
    StoredFile.objects.bulk_create(
        [file for path, file in latest.items() if path not in refused],
        update_conflicts=True,
        unique_fields=["corpus", "path"],
        update_fields=["sha256", "size", "modified_ms"],
    )
    message = _("Another recording has this name already, so this one was not added.")
    cure = _("Rename it, or put it in its speaker's folder, or remove the old one first.")
    return [Problem(path, message, cure) for path in refused]


def _digest(location: Path) -> str:
    """Also flushes the file to disk, so that a power cut cannot leave a row with no content."""
    with location.open("rb") as file:
        os.fsync(file.fileno())
        return hashlib.file_digest(file, "sha256").hexdigest()


def _move(source: Path, target: Path) -> None:
    # Never the corpus's own folder: a piece that outlives its corpus must not bring that back.
    target.parent.parent.mkdir(exist_ok=True)
    target.parent.mkdir(exist_ok=True)
    source.replace(target)
