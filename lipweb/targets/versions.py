"""Reading and changing a patient's targets and resting width."""

from dataclasses import asdict
from statistics import median

from django.db import transaction
from django.dispatch import Signal
from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.coaching.calibration import Calibration
from analysis.phonetics.vowels import Target
from lipweb.accounts.models import User
from lipweb.caseload.models import Patient
from lipweb.practice.target_sets import OWN, TargetSet, starter
from lipweb.targets.models import TargetVersion

SESSIONS_FOR_WIDTH = 5  # their median shrugs off a smile or two
WIDTH_DECIMALS = 3

changed = Signal()  # with `patient`


def latest(patient: Patient) -> dict[str, TargetVersion]:
    """By vowel. One that is missing still has its starter target."""
    return {version.ipa: version for version in patient.target_versions.all()}


def current(patient: Patient) -> TargetSet:
    base = starter(patient.language)
    vowels, targets = dict(base.vowels), dict(base.groups)
    for ipa, version in latest(patient).items():
        vowels[ipa], targets[version.group] = version.group, version.target
    groups = {group: targets[group] for group in vowels.values()}
    width = patient.resting_widths.last()
    return TargetSet(OWN, _("From my therapist"), "", groups, vowels, width.share if width else None)


@transaction.atomic
def apply(patient: Patient, chosen: TargetSet, author: User) -> None:
    """Vowels that the set lacks stay in their groups. Each changed target then waits to be confirmed."""
    for ipa, group in (current(patient).vowels | chosen.vowels).items():
        if group in chosen.groups:
            _store(patient, ipa, group, chosen.groups[group], chosen.name, author)
    changed.send(None, patient=patient)


@transaction.atomic
def confirm(patient: Patient, group: str, target: Target, source: str, author: User) -> None:
    """Set a group's target. If it is the same as before, no new version is made and no count restarts."""
    for ipa in current(patient).members(group):
        version = _store(patient, ipa, group, target, source, author)
        version.confirmed_at = version.confirmed_at or timezone.now()
        version.save(update_fields=["confirmed_at"])
    changed.send(None, patient=patient)


def _store(patient: Patient, ipa: str, group: str, target: Target, source: str, author: User) -> TargetVersion:
    last = patient.target_versions.filter(ipa=ipa).last()
    if last and (last.group, last.target) == (group, target):
        return last
    return patient.target_versions.create(ipa=ipa, group=group, source=source[:200], author=author, **asdict(target))


def measured_width(patient: Patient) -> float | None:
    """What the latest sessions found at calibration, whatever was pinned."""
    sessions = patient.user.practice_sessions.filter(calibration__isnull=False).order_by("-started_at")
    found = sessions.values_list("calibration", flat=True)[:SESSIONS_FOR_WIDTH]
    return median(Calibration.from_json(data).measured_width for data in found if data) if found else None


@transaction.atomic
def pin_width(patient: Patient, share: float, author: User) -> None:
    last, share = patient.resting_widths.last(), round(share, WIDTH_DECIMALS)
    if last is None or last.share != share:
        patient.resting_widths.create(share=share, author=author)
        changed.send(None, patient=patient)
