"""Writes the check report."""

from collections.abc import Iterable

from analysis.corpus import records
from lipweb.corpora.models import Corpus, Problem, Recording

Step = Problem.Step


def replace(corpus: Corpus, step: Step, problems: Iterable[records.Problem], *, paths: list[str] | None = None) -> None:
    """Put `problems` in place of what the step said before, of these paths or of all."""
    earlier = corpus.problems.filter(step=step)
    (earlier if paths is None else earlier.filter(path__in=paths)).delete()
    Problem.objects.bulk_create(
        Problem(corpus=corpus, step=step, path=path, message=storable(message), cure=cure)
        for path, message, cure in dict.fromkeys(problems)
    )


def note(recording: Recording, step: Step, message: str | None) -> None:
    """Set or clear the step's line on one recording."""
    problems = [records.Problem(recording.path, _sentence(message))] if message else []
    replace(recording.corpus, step, problems, paths=[recording.path])


def note_failure(step: Step, recording_id: str, error: str) -> None:
    if recording := Recording.objects.filter(pk=recording_id).first():
        note(recording, step, error)


def storable(text: str) -> str:
    """Databases refuse NUL, and the stand-ins that Python gives for a file name's undecodable bytes."""
    return text.replace("\0", "\ufffd").encode(errors="replace").decode()


def _sentence(message: str) -> str:
    return message[0].upper() + message[1:].removesuffix(".") + "."
