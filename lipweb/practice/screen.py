"""What the practice screen and the choice of exercise need to know of a vowel set."""

from typing import Any

from analysis.coaching.exercises import Plan
from analysis.phonetics.vowels import Target, VowelSet, vowel_set
from lipweb.practice import wording


def screen_data(language: str, plan: Plan, **more: Any) -> dict[str, Any]:
    vowels = vowel_set(language).regrouped(plan.targets, plan.groups) if plan.groups else vowel_set(language)
    return {
        "vowels": {
            vowel.ipa: {"example": vowel.example, "group": vowel.group, "unseen": wording.unseen(vowel)}
            for vowel in vowels.practised
        },
        "steps": [step.ipa for step in plan.steps],
        "cues": wording.cues(),
        **more,
    }


def groups(vowels: VowelSet, shown: dict[str, Target] | None = None) -> list[dict[str, Any]]:
    """Targets in `shown` are drawn in place of the set's own."""
    return [
        {
            "key": group,
            "name": wording.group_name(group),
            "mouth": _mouth(target),
            "vowels": [vowel for vowel in vowels.practised if vowel.group == group],
        }
        for group, target in (vowels.groups | (shown or {})).items()
    ]


def _mouth(target: Target) -> dict[str, int]:
    """Semi-axes of the opening, in hundredths of a resting width."""
    return {"rx": round(target.a * 50), "ry": round(target.b * 50)}
