"""A learner's drills, summed up for them and for their therapist."""

from collections import Counter, defaultdict
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from analysis.lipreading.consonants import example_word
from analysis.lipreading.drills import Outcome
from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.models import User
from lipweb.lipreading.choices import LOOK_NAMES, Kind, Show, Sound
from lipweb.lipreading.models import Question, Run
from lipweb.lipreading.runs import RIGHT
from lipweb.practice.models import Trial
from lipweb.practice.progress import ruled_counts

RECENT = timedelta(weeks=4)
MOST_CONFUSIONS = 6


def written(label: str, kind: str) -> str:
    return label if kind == Kind.WORD else f"/{label}/"


def example(label: str, kind: str, language: str) -> str:
    """A word that has the sound, if one is known."""
    if kind == Kind.VOWEL and (vowel := vowel_set(language).find(label)):
        return vowel.example
    return example_word(label, language) if kind == Kind.CONSONANT else ""


def _with_example(label: str, kind: str, language: str) -> str:
    return f"{written(label, kind)} {example(label, kind, language)}".strip()


def drills_of(user: User) -> QuerySet[Run]:
    """Newest first, each with its counts `answered` and `right`."""
    runs = user.lipreading_runs.filter(experiment=None).annotate(
        answered=Count("questions", filter=~Q(questions__outcome="")),
        right=Count("questions", filter=Q(questions__outcome__in=RIGHT)),
    )
    return runs.filter(answered__gt=0).order_by("-started_at")


def by_look(run: Run) -> list[dict[str, Any]]:
    groups: dict[str, list[Question]] = defaultdict(list)
    for question in run.questions.exclude(outcome="").order_by("said"):
        groups[question.said_look].append(question)
    return [
        {
            "name": "" if run.kind == Kind.WORD else LOOK_NAMES.get(look, look),
            "labels": list(
                dict.fromkeys(_with_example(question.said, run.kind, run.language) for question in questions)
            ),
            "right": sum(question.outcome in RIGHT for question in questions),
            "answered": len(questions),
        }
        for look, questions in groups.items()
    ]


def confusions(questions: QuerySet[Question]) -> list[dict[str, Any]]:
    """The commonest wrong answers."""
    wrong = Counter(questions.filter(outcome=Outcome.WRONG).values_list("said", "picked", "run__kind", "run__language"))
    return [
        {"said": _with_example(said, *asked), "picked": _with_example(picked, *asked), "count": count}
        for (said, picked, *asked), count in wrong.most_common(MOST_CONFUSIONS)
    ]


def recent_by_sight(user: User, language: str) -> QuerySet[Question]:
    """Answers in the drills that the ear could not settle."""
    runs = user.lipreading_runs.filter(experiment=None, language=language, started_at__gte=timezone.now() - RECENT)
    return Question.objects.filter(run__in=runs.exclude(show=Show.SOUND).exclude(sound=Sound.CLEAN)).exclude(outcome="")


def beside_production(user: User, language: str) -> list[dict[str, Any]]:
    """For each vowel, how often it was read and how often its shape was matched, each as (right, tries)."""
    read = recent_by_sight(user, language).filter(run__kind=Kind.VOWEL).values_list("said")
    read_counts = read.annotate(right=Count("pk", filter=Q(outcome__in=RIGHT)), tries=Count("pk"))
    trials = Trial.objects.filter(session__user=user, session__language=language, ended_at__gte=timezone.now() - RECENT)
    reading = {ipa: counts for ipa, *counts in read_counts}
    made: QuerySet[Trial, Any] = trials.values("ipa").annotate(**ruled_counts())
    making = {row["ipa"]: [row["hits"], row["scored"]] for row in made if row["scored"]}
    return [
        {
            "vowel": vowel,
            "look": LOOK_NAMES.get(vowel.viseme),
            "scores": (reading.get(vowel.ipa), making.get(vowel.ipa)),
        }
        for vowel in vowel_set(language).vowels
        if vowel.ipa in reading or vowel.ipa in making
    ]
