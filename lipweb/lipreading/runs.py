"""A run from question to question. Each step locks the run, so a double click or a second window changes nothing."""

import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.errors import InputError
from analysis.lipreading import drills
from analysis.lipreading.drills import Outcome
from analysis.lipreading.experiments import ANSWER_LIMIT_S, GAP_S, PLAYS
from lipweb.dashboards.recent import Recent
from lipweb.lipreading.choices import Show, Sound
from lipweb.lipreading.models import Question, Run, Stimulus
from lipweb.lipreading.sources import source_of

# The page times an answer exactly. The server allows this much more for the network, and nothing beyond it.
SLACK_S = 5.0
RIGHT = (Outcome.RIGHT, Outcome.ALIKE)

_clips = Recent[tuple[bytes, float]](200)  # of about 50 KB each; an experiment's participants share them


@contextmanager
def _locked(run: Run) -> Iterator[None]:
    with transaction.atomic():
        run.refresh_from_db(from_queryset=Run.objects.select_for_update())
        yield


def next_question(run: Run) -> Question | None:
    """The question to ask now, or None at the end. In an experiment, one that has been shown is never shown again."""
    with _locked(run):
        if run.ended_at:
            return None
        if run.experiment and not run.experiment.is_open:
            raise InputError(_("This experiment has closed. Thank you for taking part."))
        last = run.questions.order_by("position").last()
        if last and not last.outcome:
            if not (run.experiment and last.shown_at):
                return last
            _end(last, Outcome.INTERRUPTED)
        position = last.position + 1 if last else 0
        if position >= run.length:
            return None
        if run.experiment:
            return run.questions.create(position=position, show=run.experiment.items[position][0])
        if drawn := _draw(run):
            return run.questions.create(position=position, show=run.show, stimulus_fields=drawn[0], looks=drawn[1])
    raise InputError(_("Too few items are left for this drill. Please choose another."))


def _draw(run: Run) -> tuple[Stimulus, dict[str, str]] | None:
    source, chance = source_of(run), random.Random()
    own = {"run__user": run.user, "run__language": run.language, "run__kind": run.kind, "run__experiment": None}
    earlier = Question.objects.filter(**own).exclude(outcome="").order_by("-pk")[: drills.REMEMBERED]
    history = [drills.Answer(*row[:2], row[2] in RIGHT) for row in earlier.values_list("said", "picked", "outcome")]
    looks = source.looks(run)
    while len(set(looks.values())) > 1:
        label, offered = drills.next_question(looks, history, chance)
        if stimulus := next(source.stimuli(run, label, chance), None):
            return stimulus, {choice: looks[choice] for choice in offered}
        del looks[label]
    return None


def clip(question: Question) -> bytes:
    """An experiment's clip is given once, and that starts its clock."""
    run = question.run
    source, stimulus = source_of(run), question.stimulus
    this = Question.objects.filter(pk=question.pk)
    if not this.filter(shown_at=None).update(shown_at=timezone.now()) and run.experiment:
        raise InputError(_("This item has been played already. Go on to the next."))

    def make() -> tuple[bytes, float]:
        with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
            duration_s = source.write(path := Path(folder, "item.mp4"), run, stimulus, question.show)
            return path.read_bytes(), duration_s

    try:
        content, duration_s = _clips.get((*run.setup.values(), stimulus, question.show), make)
    except InputError:
        this.filter(outcome="", run__experiment=None).delete()  # a drill draws another
        raise
    if run.experiment:
        this.update(due_at=timezone.now() + timedelta(seconds=PLAYS * (GAP_S + duration_s) + ANSWER_LIMIT_S + SLACK_S))
    return content


def answer(question: Question, picked: str, response_ms: int | None) -> None:
    """Only the first answer counts. In an experiment, an empty one means that the time ran out."""
    run = question.run
    with _locked(run):
        question.refresh_from_db(fields=["outcome", "picked", "said", "shown_at", "due_at"])
        if question.outcome:
            return
        if run.ended_at or not question.shown_at or (picked not in question.offered and (picked or not run.experiment)):
            raise InputError(_("That is no answer to this question. Reload the page."))
        if run.experiment and not (picked and _in_time(question, response_ms)):
            return _end(question, Outcome.LATE)
        by_look = bool(run.experiment) or is_by_sight(question.show, run.sound)
        question.picked, question.response_ms = picked, response_ms if run.experiment else None
        _end(question, drills.judge(question.stimulus.label, picked, question.offered, by_look=by_look))


def is_by_sight(show: str, sound: str) -> bool:
    """Otherwise the ear can tell what looks alike, and only the very answer is right."""
    return show != Show.SOUND and sound != Sound.CLEAN


def _in_time(question: Question, response_ms: int | None) -> bool:
    by_page = response_ms is not None and 0 <= response_ms <= 1000 * ANSWER_LIMIT_S
    return by_page and question.due_at is not None and timezone.now() <= question.due_at


def _end(question: Question, outcome: Outcome) -> None:
    question.outcome, question.said = outcome, question.stimulus.label
    question.said_look = question.offered[question.said]
    question.save()
    if question.position + 1 == question.run.length:
        Run.objects.filter(pk=question.run_id).update(ended_at=timezone.now())


def stop(run: Run) -> None:
    """Ends a drill with the answers that it has. A participant who stops takes all of theirs back."""
    with _locked(run):
        (run.questions.all() if run.experiment else run.questions.filter(outcome="")).delete()
        Run.objects.filter(pk=run.pk, ended_at=None).update(ended_at=timezone.now())
        if not (run.experiment or run.questions.exists()):
            run.delete()
