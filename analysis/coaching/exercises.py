"""Which vowels to practise in which order, and when to move on."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from itertools import zip_longest
from typing import Any, NamedTuple, Self

from analysis.coaching.feedback import Level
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
    ASSIGNED = "assigned"
    MODEL = "model"  # a therapist records their own vowels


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
    groups: dict[str, str] = field(default_factory=dict)  # each vowel's practice group
    level: Level = Level.LIVE
    tries: int = MOST_TRIES  # misses at one step before moving on
    resting_width: float | None = None  # replaces the one that calibration measures

    def group_made(self, a: float, b: float) -> str:
        """The practice group whose target holds this shape most nearly, or "" if none holds it."""
        group = min(self.targets, key=lambda name: self.targets[name].distance(a, b))
        return group if self.targets[group].distance(a, b) <= 1 else ""

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        steps = tuple(Step(*step) for step in data["steps"])
        targets = {group: Target(**fields) for group, fields in data["targets"].items()}
        level = Level(data.get("level", Level.LIVE))
        return cls(**{**data, "steps": steps, "targets": targets, "rules": Rules(**data["rules"]), "level": level})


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
    return replace(_plan(vowels, [vowel.ipa for vowel in order]), measure_widest=measure_widest)


def plan_series(vowels: VowelSet, order: Sequence[str], level: Level, hold_s: float = Rules().hold_s) -> Plan:
    """One scored trial for each symbol in `order`. A second try would tell the learner that the first had missed.

    Without live feedback the first shape held is the answer, so hits and misses take equally long.
    """
    usual = Rules()
    spare_s = usual.patience_s - usual.hold_s if level == Level.LIVE else 0
    rules = Rules(hold_s, hold_s + spare_s, usual.limit_s - usual.hold_s + hold_s)
    return replace(_plan(vowels, order), rules=rules, level=level, tries=1)


def _plan(vowels: VowelSet, order: Sequence[str]) -> Plan:
    groups = {vowel.ipa: vowel.group for vowel in vowels.practised}
    return Plan(tuple(Step(ipa, groups[ipa]) for ipa in order), vowels.groups, groups=groups)


def _alternating(vowels: VowelSet) -> list[Vowel]:
    """Every vowel once, taking the groups in turn so that the shape keeps changing."""
    groups = [[vowel for vowel in vowels.practised if vowel.group == group] for group in vowels.groups]
    return [vowel for turn in zip_longest(*groups) for vowel in turn if vowel]


class Position:
    """How far through its plan a session is. It follows from the outcomes alone, so a session can resume."""

    def __init__(self, outcomes: Iterable[Outcome] = (), tries: int = MOST_TRIES) -> None:
        self._most = {Outcome.HIT: 1, Outcome.MISS: tries, Outcome.UNMEASURED: MOST_TRIES}
        self.step = 0
        self.trials = 0
        self._tries: Counter[Outcome] = Counter()
        for outcome in outcomes:
            self.record(outcome)

    @property
    def is_step_begun(self) -> bool:
        return bool(self._tries)

    def record(self, outcome: Outcome) -> None:
        self.trials += 1
        self._tries[outcome] += 1
        if self._tries[outcome] == self._most[outcome]:
            self.step += 1
            self._tries.clear()
