"""Which vowels to practise in which order, and when to move on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from itertools import zip_longest
from typing import Any, NamedTuple, Self

from analysis.coaching.trials import Outcome, Rules
from analysis.phonetics.vowels import Target, Vowel, VowelSet

ONE_VOWEL_REPEATS = 5
PAIR_REPEATS = 3
MOST_TRIES = 3  # misses at one step, or tries that could not be measured, before moving on


class Exercise(StrEnum):
    ONE = "one"
    PAIR = "pair"
    ALL = "all"
    FREE = "free"


class Step(NamedTuple):
    ipa: str
    group: str


@dataclass(frozen=True, slots=True)
class Plan:
    """A whole session. It carries its own targets, so that later changes to a set never alter it."""

    steps: tuple[Step, ...]
    targets: dict[str, Target]  # by practice group
    rules: Rules = field(default_factory=Rules)
    measure_widest: bool = False

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        steps = tuple(Step(*step) for step in data["steps"])
        targets = {group: Target(**fields) for group, fields in data["targets"].items()}
        return cls(steps, targets, Rules(**data["rules"]), data["measure_widest"])


def plan_exercise(
    exercise: Exercise, vowels: VowelSet, chosen: Sequence[Vowel] = (), *, measure_widest: bool = False
) -> Plan:
    """`chosen` is the one vowel, or the pair. Free play has no steps."""
    order = {
        Exercise.ONE: list(chosen) * ONE_VOWEL_REPEATS,
        Exercise.PAIR: list(chosen) * PAIR_REPEATS,
        Exercise.ALL: _alternating(vowels),
        Exercise.FREE: [],
    }[exercise]
    return Plan(tuple(Step(vowel.ipa, vowel.group) for vowel in order), vowels.groups, measure_widest=measure_widest)


def _alternating(vowels: VowelSet) -> list[Vowel]:
    """Every vowel once, taking the groups in turn so that the shape keeps changing."""
    groups = [[vowel for vowel in vowels.practised if vowel.group == group] for group in vowels.groups]
    return [vowel for turn in zip_longest(*groups) for vowel in turn if vowel]


class Position:
    """How far through its plan a session is. It follows from the outcomes alone, so a session can resume."""

    def __init__(self, outcomes: Iterable[Outcome] = ()) -> None:
        self.step = 0
        self.trials = 0
        self._tries: Counter[Outcome] = Counter()
        for outcome in outcomes:
            self.record(outcome)

    def record(self, outcome: Outcome) -> None:
        self.trials += 1
        self._tries[outcome] += 1
        if outcome == Outcome.HIT or self._tries[outcome] == MOST_TRIES:
            self.step += 1
            self._tries.clear()
