"""Six made-up patients, each with a different story."""

from dataclasses import dataclass, replace
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from analysis.coaching.feedback import Level
from analysis.coaching.schedules import Order
from lipweb.accounts.models import Role, User
from lipweb.accounts.synthetic import PREFIX, SYNTHETIC
from lipweb.assignments.models import Assignment
from lipweb.caseload.models import Patient
from lipweb.demo.simulation import Learner, Simulation
from lipweb.goals import judging
from lipweb.practice.models import Probe
from lipweb.practice.target_sets import starter
from lipweb.privacy.changes import access_changed
from lipweb.review.forms import RulingForm
from lipweb.review.models import Ruling
from lipweb.targets import versions

DAYS = 56
BASELINE_DAYS = (0, 1, 2)
FADING = {3: Level.LIVE, 21: Level.EACH, 38: Level.SOME}  # from this day on
WIDENED_ON_DAY = 30
ENTRANCES = {"therapist": f"{PREFIX}therapist", "learner": f"{PREFIX}patient-a"}


@dataclass(frozen=True)
class Story:
    letter: str
    vowels: tuple[str, ...]
    learner: Learner
    last_day: int = DAYS - 1
    weekdays: tuple[int, ...] = (0, 1, 3, 4, 6)  # counted from intake
    is_minor: bool = False
    widened: bool = False
    discharged: bool = False


STORIES = (
    Story("A", ("u", "ɑ"), Learner(error=1.7, half_life_days=42)),
    Story("B", ("i", "u"), Learner(error=1.5, half_life_days=14)),
    Story("C", ("ɑ", "i"), Learner(error=1.3, half_life_days=900), widened=True),
    Story("D", ("u", "ɔ"), Learner(error=1.6, half_life_days=30), last_day=44, weekdays=(0, 3, 4), is_minor=True),
    Story("E", ("æ", "u"), Learner(error=1.4, half_life_days=30, unseen_share=0.38)),
    Story("F", ("i", "ɑ"), Learner(error=1.5, half_life_days=9), last_day=48, discharged=True),
)


def is_loaded() -> bool:
    return User.objects.filter(SYNTHETIC).exists()


@transaction.atomic
def remove() -> None:
    for user_id in User.objects.filter(SYNTHETIC).values_list("pk", flat=True):
        access_changed(user_id)
    Patient.objects.filter(user__in=User.objects.filter(SYNTHETIC)).delete()
    User.objects.filter(SYNTHETIC).delete()


def load(time_zone: str = "") -> None:
    """Replaces any earlier demo, so that its history ends yesterday. The accounts have no password."""
    remove()
    therapist = User.objects.create_user(
        ENTRANCES["therapist"], name="Synthetic therapist", role=Role.THERAPIST, time_zone=time_zone
    )
    for story in STORIES:
        username, name = f"{PREFIX}patient-{story.letter.lower()}", f"Synthetic patient {story.letter}"
        tell(story, User.objects.create_user(username, name=name, time_zone=time_zone), therapist)


@transaction.atomic  # one for each patient, so that learners' saves never wait long for the database
def tell(story: Story, user: User, therapist: User, sessions_a_day: int = 1) -> Patient:
    """Makes `user` a patient with eight weeks of history."""
    patient = _take_in(story, user, therapist)
    simulation = Simulation(patient, story.learner, seed=story.letter)
    baseline, progress, practice = _assign(story, patient, therapist)
    for day in range(story.last_day + 1):
        if story.widened and day == WIDENED_ON_DAY:
            _widen(patient, story.vowels[0], therapist)
        practice.level = FADING.get(day, practice.level)
        if day in BASELINE_DAYS:
            simulation.do(baseline, day)
        elif day % 7 in story.weekdays:
            for assignment in [progress] * (day % 7 == story.weekdays[-1]) + [practice] * sessions_a_day:
                simulation.do(assignment, day)
    practice.save()
    _review(patient, therapist)
    for ipa in story.vowels:
        made_at, due_on = patient.joined_at + timedelta(days=3), patient.today + timedelta(weeks=4)
        judging.refresh(patient.goals.create(author=therapist, ipa=ipa, made_at=made_at, due_on=due_on))
    return patient


def _take_in(story: Story, user: User, therapist: User) -> Patient:
    joined_at = timezone.now() - timedelta(days=DAYS, hours=2)
    discharged_at = joined_at + timedelta(days=story.last_day + 1) if story.discharged else None
    patient = Patient.objects.create(
        user=user, is_minor=story.is_minor, joined_at=joined_at, discharged_at=discharged_at
    )
    patient.team.create(therapist=therapist, since=joined_at)
    user.consents.create(guardian="Synthetic guardian" if story.is_minor else "", given_at=joined_at)
    patient.fit_checks.create(fits=True, author=therapist, made_at=joined_at)
    patient.resting_widths.create(share=Simulation.RESTING_WIDTH, author=therapist, made_at=joined_at)
    targets = starter(patient.language)
    for group, target in targets.groups.items():
        versions.confirm(patient, group, target, targets.name, therapist)
    patient.target_versions.update(made_at=joined_at, confirmed_at=joined_at)
    return patient


def _assign(story: Story, patient: Patient, therapist: User) -> list[Assignment]:
    singles = [[ipa] for ipa in story.vowels]
    probe = {"items": singles, "level": Level.NONE, "order": Order.RANDOM}
    message = "Take your time, and relax your lips between tries."
    return [
        patient.assignments.create(author=therapist, made_at=patient.joined_at, **fields)
        for fields in (
            {**probe, "probe": Probe.BASELINE, "days_per_week": 3, "days_in_all": len(BASELINE_DAYS)},
            {**probe, "probe": Probe.PROGRESS, "days_per_week": 1},
            {"items": [*singles, list(story.vowels)], "repeats": 6, "message": message},
        )
    ]


def _widen(patient: Patient, ipa: str, therapist: User) -> None:
    own = versions.current(patient)
    group = own.vowels[ipa]
    wider = replace(own.groups[group], b_radius=round(1.25 * own.groups[group].b_radius, 3))
    versions.confirm(patient, group, wider, "Set by hand", therapist)
    then = patient.joined_at + timedelta(days=WIDENED_ON_DAY)
    patient.target_versions.filter(made_at__gt=then).update(made_at=then, confirmed_at=then)


def _review(patient: Patient, therapist: User) -> None:
    """A note on the last session, and a ruling on its nearest miss."""
    session = patient.user.practice_sessions.latest("started_at")
    text = "Synthetic note: tires after five minutes. Does best early in the day."
    session.notes.create(author=therapist, made_at=session.started_at + timedelta(hours=1), text=text)
    if trial := session.trials.filter(outcome="miss").order_by("distance").first():
        data = {"outcome": "hit", "reason": "Synthetic ruling: close enough"}
        form = RulingForm(data, instance=Ruling(trial=trial, author=therapist))
        form.full_clean()
        form.overrule()
