"""The order of trials in an assignment."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random


class Order(StrEnum):
    BLOCKED = "blocked"
    RANDOM = "random"
    BLOCKED_THEN_RANDOM = "mixed"


def schedule(items: Sequence[Sequence[str]], repeats: int, order: Order, chance: Random) -> list[str]:
    """Each item (a vowel, a pair or a sequence) `repeats` times, never split up.

    Random order goes in shuffled rounds, so a session that is cut short still holds every item about equally often.
    """
    blocked = {Order.BLOCKED: repeats, Order.RANDOM: 0, Order.BLOCKED_THEN_RANDOM: (repeats + 1) // 2}[order]
    turns = [item for item in items for _ in range(blocked)]
    for _ in range(repeats - blocked):
        turns += chance.sample(items, len(items))
    return [ipa for item in turns for ipa in item]
