"""Making an experiment, joining it, and its results. An admin sees participants by number only."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from analysis.errors import InputError
from analysis.lipreading.drills import Outcome
from analysis.lipreading.experiments import fixed_list, recognition_interval
from lipweb.accounts.models import User
from lipweb.lipreading.choices import Kind
from lipweb.lipreading.models import Experiment, Question, Run
from lipweb.lipreading.sources import Source

MOST_SOUNDS, MOST_WORDS = 24, 8  # as many as can be searched in three seconds
CSV_HEADER = [
    *("participant", "position", "view", "kind", "sound", "snr_db", "synthetic"),
    *("said", "picked", "outcome", "correct", "response_ms"),
]


def create(name: str, setup: dict[str, Any], source: Source, shows: list[str], count: int) -> Experiment:
    """It takes the source's commonest labels, and offers just those that occur."""
    experiment, chance = Experiment(name=name, is_synthetic=source.is_synthetic, **setup), random.Random()
    looks = source.looks(experiment)
    labels = islice(looks, MOST_WORDS if experiment.kind == Kind.WORD else MOST_SOUNDS)
    stimuli = {label: source.stimuli(experiment, label, chance) for label in labels}
    experiment.items = [[show, *stimulus] for stimulus, show in fixed_list(stimuli, count, shows, chance)]
    experiment.looks = {item[1]: looks[item[1]] for item in sorted(experiment.items, key=lambda item: item[1])}
    if len(experiment.looks) < 2:
        raise InputError(_("The corpus has changed. Update its items on its Teaching tab."))
    experiment.save()
    return experiment


@transaction.atomic
def join(experiment: Experiment, user: User) -> Run:
    runs = Experiment.objects.select_for_update().get(pk=experiment.pk).runs
    number = (runs.aggregate(last=Max("participant"))["last"] or 0) + 1
    fields = {**experiment.setup, "participant": number, "length": len(experiment.items)}
    return runs.get_or_create(user=user, defaults=fields)[0]


def _ended(experiment: Experiment) -> QuerySet[Question]:
    return Question.objects.filter(run__experiment=experiment).exclude(outcome="")


def results(experiment: Experiment) -> list[dict[str, Any]]:
    """For each view that has answers. A late answer is wrong, and an interrupted item is left out."""
    scored = _ended(experiment).exclude(outcome=Outcome.INTERRUPTED)
    rows = list(scored.values_list("show", "said", "picked", "outcome", "run__participant"))
    found = ((show, [row[1:] for row in rows if row[0] == show]) for show in experiment.shows)
    return [{"show": show.value, "name": str(show.label), **_rates(own, experiment)} for show, own in found if own]


def _rates(rows: list[tuple[Any, ...]], experiment: Experiment) -> dict[str, Any]:
    said, picked, outcomes, people = map(list, zip(*rows, strict=True))
    labels, pairs, asked = sorted(experiment.looks), Counter(zip(said, picked, strict=True)), Counter(people)
    hits = Counter(person for person, outcome in zip(people, outcomes, strict=True) if outcome == Outcome.RIGHT)
    return {
        "answers": len(rows),
        "people": len(asked),
        "rate": outcomes.count(Outcome.RIGHT) / len(rows),
        "interval": recognition_interval([hits[person] for person in asked], list(asked.values())),
        "rate_by_look": (outcomes.count(Outcome.RIGHT) + outcomes.count(Outcome.ALIKE)) / len(rows),
        "late": outcomes.count(Outcome.LATE),
        "confusions": [[pairs[row, column] for column in (*labels, "")] for row in labels],  # "" is no answer
    }


def csv_rows(experiment: Experiment) -> Iterator[list[Any]]:
    columns = ("run__participant", "position", "show", "said", "picked", "outcome", "response_ms")
    setup = (experiment.kind, experiment.sound, experiment.snr_db, int(experiment.is_synthetic))
    rows = _ended(experiment).order_by(*columns[:2]).values_list(*columns)
    for participant, position, show, said, picked, outcome, response_ms in rows:
        correct = None if outcome == Outcome.INTERRUPTED else int(outcome == Outcome.RIGHT)
        yield [participant, position + 1, show, *setup, said, picked, outcome, correct, response_ms]
