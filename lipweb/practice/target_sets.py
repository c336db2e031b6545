"""The sets of targets that one can practise against. An app offers some by naming a function in `target_sets`."""

from dataclasses import dataclass

from django.apps import apps
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from analysis.phonetics.vowels import Target, VowelSet, vowel_set
from lipweb.accounts.models import User

STARTER = "starter"
OWN = "own"  # the key of a patient's own targets


@dataclass(frozen=True)
class TargetSet:
    key: str
    name: str
    description: str
    groups: dict[str, Target]
    vowels: dict[str, str]  # each one's practice group, by IPA symbol
    resting_width: float | None = None  # pinned for a patient

    def members(self, group: str) -> list[str]:
        return [ipa for ipa, its_group in self.vowels.items() if its_group == group]

    def regroup(self, language: str) -> VowelSet:
        return vowel_set(language).regrouped(self.groups, self.vowels)


def starter(language: str) -> TargetSet:
    vowels = vowel_set(language)
    groups = {vowel.ipa: vowel.group for vowel in vowels.practised}
    return TargetSet(STARTER, _("Starter targets"), _("approximate and generous"), vowels.groups, groups)


def offered(user: User, language: str) -> dict[str, TargetSet]:
    """By key. The first is the default: the user's own if a therapist keeps some for them, or else the starter set."""
    sources = [import_string(path) for app in apps.get_app_configs() if (path := getattr(app, "target_sets", ""))]
    found = [starter(language), *(one for source in sources for one in source(user, language))]
    return {one.key: one for one in sorted(found, key=lambda one: one.key != OWN)}
