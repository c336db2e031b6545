from django.db import models
from django.utils.translation import gettext_lazy as _

from analysis.coaching.trials import Outcome
from lipweb.practice.models import Session, Trial
from lipweb.targets.models import Authored

OUTCOMES = {
    Outcome.HIT.value: _("Matched"),
    Outcome.MISS.value: _("Not matched"),
    Outcome.UNMEASURED.value: _("Not measurable"),
}


class Ruling(Authored):
    """A therapist's score for a trial. The latest is copied to `Trial.ruling`; the measured outcome never changes."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="rulings")
    outcome = models.CharField(_("your score"), max_length=16, choices=OUTCOMES)
    reason = models.CharField(_("reason"), max_length=200, blank=True)

    def __str__(self) -> str:
        return str(OUTCOMES[self.outcome])


class Note(Authored):
    session = models.ForeignKey(Session, models.CASCADE, related_name="notes")
    text = models.TextField(_("add a note"), max_length=5000)

    def __str__(self) -> str:
        return self.text
