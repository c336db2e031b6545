"""The target sets that this app offers: a patient's own, and a therapist's model."""

from collections import defaultdict

from django.utils.translation import gettext as _

from analysis.coaching.exercises import Exercise
from analysis.coaching.modelling import model_targets
from analysis.coaching.samples import Shape
from analysis.phonetics.vowels import vowel_set
from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.practice.models import Trial
from lipweb.practice.target_sets import TargetSet, starter
from lipweb.targets import versions

MODEL = "model"


def target_sets(user: User, language: str) -> list[TargetSet]:
    if user.is_therapist:
        return [model] if (model := own_model(user, language)).groups else []
    return [versions.current(patient) for patient in Patient.objects.filter(user=user, language=language)]


def recorded_shapes(therapist: User, language: str) -> dict[str, list[Shape]]:
    """For each vowel, what was held in the latest recording that has it. So one vowel can be recorded again."""
    trials = Trial.objects.filter(
        session__user=therapist, session__language=language, session__exercise=Exercise.MODEL, a__isnull=False
    )
    takes: dict[str, dict[object, list[Shape]]] = defaultdict(lambda: defaultdict(list))
    for ipa, session_id, a, b in trials.order_by("ended_at").values_list("ipa", "session_id", "a", "b"):
        takes[ipa][session_id].append(Shape(a or 0.0, b or 0.0))
    return {ipa: list(by_session.values())[-1] for ipa, by_session in takes.items()}


def own_model(therapist: User, language: str) -> TargetSet:
    groups = model_targets(vowel_set(language), recorded_shapes(therapist, language))
    vowels = {ipa: group for ipa, group in starter(language).vowels.items() if group in groups}
    return TargetSet(MODEL, _("Model of %(name)s") % {"name": therapist}, _("recorded at the webcam"), groups, vowels)
