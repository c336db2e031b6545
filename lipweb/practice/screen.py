"""What the practice screen and the choice of exercise need to know of a vowel set."""

from typing import Any

from analysis.coaching.exercises import Plan
from analysis.phonetics.vowels import Target, VowelSet
from lipweb.practice import wording


def screen_data(vowels: VowelSet, plan: Plan, **more: Any) -> dict[str, Any]:
    return {
        "vowels": {
            vowel.ipa: {"example": vowel.example, "group": vowel.group, "unseen": wording.unseen(vowel)}
            for vowel in vowels.practised
        },
        "steps": [step.ipa for step in plan.steps],
        "cues": wording.cues(),
        **more,
    }


def groups(vowels: VowelSet) -> list[dict[str, Any]]:
    return [
        {
            "name": wording.group_name(group),
            "mouth": _mouth(target),
            "vowels": [vowel for vowel in vowels.practised if vowel.group == group],
        }
        for group, target in vowels.groups.items()
    ]


def _mouth(target: Target) -> dict[str, int]:
    """Semi-axes of the opening, in hundredths of a resting width."""
    return {"rx": round(target.a * 50), "ry": round(target.b * 50)}
