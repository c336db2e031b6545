"""Scoring an answer, and choosing the next question from the learner's confusions."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

CHOICES = 4
MOST_ALIKE = 2  # choices with one look, so that a guess is right half the time at most
REMEMBERED = 200  # answers
FADING = 0.97  # an answer counts half as much 23 answers later
LEAST_WEIGHT = 0.1  # of a mastered label, against 1.1 for one that is always missed
CONFUSION_WEIGHT = 8.0  # one recent confusion makes a wrong choice nine times as likely to be offered

Looks = Mapping[str, str]  # from each label to how it looks


class Outcome(StrEnum):
    RIGHT = "right"
    ALIKE = "alike"  # another label with the same look, which counts as right
    WRONG = "wrong"
    LATE = "late"  # no answer in time
    INTERRUPTED = "interrupted"  # shown, but the page was left; it is not scored


class Answer(NamedTuple):
    said: str
    picked: str
    is_right: bool


def judge(said: str, picked: str, looks: Looks, *, by_look: bool) -> Outcome:
    if picked == said:
        return Outcome.RIGHT
    return Outcome.ALIKE if by_look and looks[picked] == looks[said] else Outcome.WRONG


def next_question(looks: Looks, history: Sequence[Answer], chance: random.Random) -> tuple[str, list[str]]:
    """A label to show, and the choices to offer. `history` is newest first, and `looks` has at least two labels.

    The choices gather around a label that the learner tends to miss. The one shown is then any of them, so neither
    their order nor what they have in common gives it away.
    """
    asked: dict[str, float] = defaultdict(float)
    missed: dict[str, float] = defaultdict(float)
    confused: dict[frozenset[str], float] = defaultdict(float)
    for age, (said, picked, is_right) in enumerate(history[:REMEMBERED]):
        asked[said] += FADING**age
        if not is_right:
            missed[said] += FADING**age
            confused[frozenset((said, picked))] += FADING**age

    def need(label: str) -> float:
        """The share missed, drawn toward a half while there are few answers."""
        return LEAST_WEIGHT + (missed[label] + 0.5) / (asked[label] + 1)

    labels = sorted(looks)
    choices = chance.choices(labels, [need(label) for label in labels])
    while len(choices) < CHOICES and (others := _offerable(labels, choices, looks)):
        weights = [1 + CONFUSION_WEIGHT * confused.get(frozenset((choices[0], other)), 0) for other in others]
        choices += chance.choices(others, weights)
    choices.sort()
    return chance.choices(choices, [need(label) for label in choices])[0], choices


def _offerable(labels: list[str], chosen: list[str], looks: Looks) -> list[str]:
    taken = Counter(looks[label] for label in chosen)
    return [label for label in labels if label not in chosen and taken[looks[label]] < MOST_ALIKE]
