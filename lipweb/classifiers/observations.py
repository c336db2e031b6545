"""What the classifiers have seen of each recording: one file, which is made again when it would come out otherwise."""

from collections.abc import Sequence
from pathlib import Path

from analysis.classifying.archives import Arrays
from analysis.classifying.samples import OBSERVATION_VERSION, Clip, load_observation, save_observation
from analysis.corpus.records import Token
from analysis.measuring.fittable import Fit
from analysis.measuring.registry import is_fittable
from lipweb.corpora import fitting, methods
from lipweb.corpora.models import Corpus, Recording
from lipweb.corpora.tracks import fingerprint
from lipweb.jobs.work import Work


def location(recording: Recording, method: str) -> Path:
    from analysis.pipeline import METHOD_VERSION

    depth, times = _depth(recording), [row[:2] for row in recording.token_rows]
    reading = (recording.sha256, recording.reader_options, depth and depth.name, times)
    measuring = (method, _fit(recording, method), methods.landmarks_digest(recording, method))
    digest = fingerprint(reading, measuring, METHOD_VERSION, OBSERVATION_VERSION)
    return _folder(recording.corpus) / f"{recording.pk}-{digest}.npz"


def ensure(recording: Recording, method: str, work: Work) -> None:
    """Doing this twice stores the same."""
    fitting.ensure_fit(recording.speaker, method, work)
    if (path := location(recording, method)).exists():
        return
    save_observation(draft := work.scratch / path.name, observed(recording, recording.tokens, method, work).arrays)
    with work.saving():
        path.parent.mkdir(exist_ok=True)
        for older in path.parent.glob(f"{recording.pk}-*"):
            older.unlink()
        draft.replace(path)


def stored(recording: Recording, method: str) -> Clip | None:
    path = location(recording, method)
    return _clip(recording, recording.tokens, load_observation(path)) if path.exists() else None


def latest(recording: Recording) -> Arrays | None:
    """The recording's last observation, even if its labels, its method or lipweb have changed since."""
    return next(map(load_observation, _folder(recording.corpus).glob(f"{recording.pk}-*.npz")), None)


def observed(recording: Recording, tokens: Sequence[Token], method: str, work: Work) -> Clip:
    from analysis.classifying.observing import observe, observe_cloud
    from analysis.pipeline.fitting import fitted_method

    if recording.kind == "cloud":
        return _clip(recording, tokens, observe_cloud(recording.location, tokens))
    source = methods.readable(recording, method)
    measurer = fitted_method(methods.base_name(method), source, _fit(recording, method))
    return _clip(recording, tokens, observe(source, tokens, measurer, depth=_depth(recording), on_progress=work.report))


def remove_orphans(corpus: Corpus) -> None:
    """Pictures of a mouth go when their recording does."""
    present = {str(key) for key in corpus.recordings.values_list("pk", flat=True)}
    for path in _folder(corpus).glob("*.npz"):
        if path.name.partition("-")[0] not in present:
            path.unlink(missing_ok=True)


def _folder(corpus: Corpus) -> Path:
    return corpus.folder / "observations"


def _clip(recording: Recording, tokens: Sequence[Token], arrays: Arrays) -> Clip:
    return Clip(recording.path, recording.sha256, recording.speaker.name, tokens, arrays)


def _depth(recording: Recording) -> Path | None:
    return recording.corpus.locate(path) if (path := recording.source_fields["depth"]) else None


def _fit(recording: Recording, method: str) -> Fit | None:
    return fitting.stored_fit(recording.speaker, method) if is_fittable(methods.base_name(method)) else None
