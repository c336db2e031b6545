"""Czap's intelligibility test: its timing, its fixed list of items, and the interval of a rate."""

import random
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from analysis.evaluating.shares import wilson

PLAYS = 2
GAP_S = 0.5  # before each play
ANSWER_LIMIT_S = 3.0

Token = TypeVar("Token")


def fixed_list(
    tokens: Mapping[str, Iterator[Token]], count: int, shows: Sequence[str], chance: random.Random
) -> list[tuple[Token, str]]:
    """At most `count` tokens, taken from each label in turn, each in every view, all shuffled together."""
    turns = deque(tokens[label] for label in chance.sample(sorted(tokens), len(tokens)))
    picked: list[Token] = []
    while turns and len(picked) < count:
        if (token := next(turn := turns.popleft(), None)) is not None:
            picked.append(token)
            turns.append(turn)
    pairs = [(token, show) for token in picked for show in shows]
    chance.shuffle(pairs)
    return pairs


def recognition_interval(hits: Sequence[int], asked: Sequence[int]) -> list[float]:
    """The 95% interval of the rate, from each participant's right answers and all answers.

    One person's answers go together, so this is Wilson's for a count divided by Kish's design effect, of at least 1.
    """
    total, people = sum(asked), len(asked)
    rate = sum(hits) / total
    if people < 2 or rate in (0, 1):
        return wilson(rate, total)
    spread = sum((hit - rate * count) ** 2 for hit, count in zip(hits, asked, strict=True)) * people / (people - 1)
    return wilson(rate, total / max(1.0, spread / (total * rate * (1 - rate))))
