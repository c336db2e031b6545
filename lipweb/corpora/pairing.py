"""The check's second stage: from stored files to speakers and recordings."""

from dataclasses import asdict, replace

from django.utils.translation import gettext as _

from analysis.corpus.records import Problem, Scan, Source
from analysis.corpus.scanning import scan_corpus
from lipweb.corpora import report, storing, tracks
from lipweb.corpora.editing import forget_measurements
from lipweb.corpora.models import Corpus, Recording, Speaker
from lipweb.corpora.subjects import corpus_of
from lipweb.jobs.work import Work


def run(work: Work) -> None:
    corpus = corpus_of(work.job)
    hashes = dict(corpus.files.values_list("path", "sha256"))
    scan = scan_corpus(hashes, lambda path: corpus.location(hashes[path], path).open("rb"), language=corpus.language)
    known = {recording.path: recording for recording in corpus.recordings.defer("token_rows", "aligned")}
    sources, copies = _without_copies(scan.sources, hashes, set(known))
    with work.saving():
        speakers = _update_speakers(corpus, scan)
        _update_recordings(corpus, known, sources, hashes, speakers)
        corpus.speakers.filter(recordings=None).delete()
        corpus.problems.exclude(step=report.Step.STORE).exclude(path__in=corpus.recordings.values("path")).delete()
        report.replace(corpus, report.Step.PAIR, scan.problems + copies)
        corpus.truth_tables = scan.truth_tables
        corpus.save(update_fields=["truth_tables"])
    storing.remove_unused(corpus)
    tracks.remove_unused(corpus)


def _without_copies(
    sources: list[Source], hashes: dict[str, str], known: set[str]
) -> tuple[list[Source], list[Problem]]:
    """A recording that came under two names would count twice. The one known first stays."""
    firsts: dict[str, Source] = {}
    problems = []
    for source in sorted(sources, key=lambda source: (source.path not in known, not source.annotations)):
        first = firsts.setdefault(hashes[source.path], source)
        if first is not source:
            message = _("It is the same recording as %(path)s, and counts once.") % {"path": first.path}
            problems.append(Problem(source.path, message, _("If it should be another, add the right file.")))
            if not first.annotations:
                firsts[hashes[source.path]] = replace(first, annotations=source.annotations, entry=source.entry)
    return sorted(firsts.values(), key=lambda source: source.path), problems


def _update_speakers(corpus: Corpus, scan: Scan) -> dict[str, Speaker]:
    return {
        name: corpus.speakers.update_or_create(name=name, defaults=asdict(speaker))[0]
        for name, speaker in scan.speakers.items()
    }


def _update_recordings(
    corpus: Corpus,
    known: dict[str, Recording],
    sources: list[Source],
    hashes: dict[str, str],
    speakers: dict[str, Speaker],
) -> None:
    new, kept = [], set()
    for source in sources:
        speaker, sha256, old = speakers[source.speaker], hashes[source.path], known.get(source.path)
        if old is None or old.sha256 != sha256:
            fields = {"path": source.path, "kind": source.kind, "source_fields": asdict(source)}
            new.append(Recording(corpus=corpus, speaker=speaker, sha256=sha256, **fields))
            continue
        kept.add(old.pk)
        if old.source != source:
            if old.source.mm_per_px != source.mm_per_px:
                forget_measurements(corpus.recordings.filter(pk=old.pk))
            corpus.recordings.filter(pk=old.pk).update(speaker=speaker, source_fields=asdict(source))
    corpus.recordings.filter(pk__in=[old.pk for old in known.values() if old.pk not in kept]).delete()
    Recording.objects.bulk_create(new)
