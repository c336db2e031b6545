"""Changes that an admin makes to a corpus. All but deleting it call for a check afterwards."""

import shutil

from django.db import transaction
from django.db.models import QuerySet

from lipweb.corpora.models import Corpus, Recording, Track
from lipweb.jobs.models import Job


@transaction.atomic
def forget_measurements(recordings: QuerySet[Recording]) -> None:
    """For when they are to be read another way. The next check opens them again, and has them measured."""
    Track.objects.filter(recording__in=recordings).delete()
    recordings.update(width=None, height=None, is_unreadable=False)


@transaction.atomic
def remove_file(corpus: Corpus, path: str) -> None:
    """A recording takes with it the files that belong to it alone."""
    paths = {path}
    if recording := corpus.recordings.filter(path=path).first():
        others = corpus.recordings.exclude(pk=recording.pk).only("corpus", "source_fields")
        paths |= _companions(recording).difference(*map(_companions, others))
        recording.delete()
    corpus.files.filter(path__in=paths).delete()
    corpus.problems.filter(path__in=paths).delete()


def delete_corpus(corpus: Corpus) -> None:
    """Jobs go first, so that none saves anything more. Rows go last, so that a crash cannot leave files unseen."""
    folder = corpus.folder
    Job.objects.filter(scope=corpus.scope).delete()
    shutil.rmtree(folder, ignore_errors=True)
    corpus.delete()
    if folder.exists():  # something was being written, or cannot be deleted, which must not pass in silence
        shutil.rmtree(folder)


def _companions(recording: Recording) -> set[str]:
    source = recording.source
    return {*source.annotations, *source.landmarks, source.audio, source.depth, source.mask} - {""}
