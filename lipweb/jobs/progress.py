"""How far a job has come."""

from dataclasses import dataclass
from math import ceil

from django.db.models import Count, F, Q, Sum
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from lipweb.jobs import control
from lipweb.jobs.models import UNFINISHED, Job, State

MIN_SPENT_S = 2.0  # before this, start-up would swamp an estimate


@dataclass(frozen=True)
class Progress:
    """The figures are those of the present stage, except `failed`, which covers the job."""

    job: Job
    total: int
    ended: int
    failed: int
    fraction: float
    left_s: float | None

    @property
    def summary(self) -> str:
        if self.job.state == State.WAITING:
            return _("Waiting for a worker") if control.has_turn(self.job) else _("Waiting for an earlier job")
        if self.job.state != State.RUNNING:
            return ""
        parts = [str(self.job.kind.stages[self.job.stage].label)]
        if self.total > 1:
            parts.append(_("%(ended)d of %(total)d") % {"ended": self.ended, "total": self.total})
        if self.left_s is not None:
            parts.append(_time_left(self.left_s))
        return " · ".join(parts)


def progress_of(job: Job) -> Progress:
    failed = job.pieces.filter(state=State.FAILED).count()
    if job.state != State.RUNNING:
        return Progress(job, 0, 0, failed, 0, None)
    sums = job.pieces.filter(stage=job.stage).aggregate(
        total=Count("pk"),
        ended=Count("pk", filter=~Q(state__in=UNFINISHED)),
        running=Count("pk", filter=Q(state=State.RUNNING)),
        all_weight=Sum("weight", default=0),
        done_weight=Sum(F("weight") * F("fraction"), default=0),
        spent=Sum("spent_s", default=0),
    )
    fraction = sums["done_weight"] / sums["all_weight"] if sums["all_weight"] else 0
    # From the workers' own time, so that a night with the server off does not count.
    is_known = fraction > 0 and sums["spent"] >= MIN_SPENT_S
    left_s = sums["spent"] * (1 / fraction - 1) / max(sums["running"], 1) if is_known else None
    return Progress(job, sums["total"], sums["ended"], failed, fraction, left_s)


def _time_left(seconds: float) -> str:
    if seconds < 55:
        return _("about %(count)d seconds left") % {"count": 5 * max(ceil(seconds / 5), 1)}
    if (minutes := round(seconds / 60)) < 120:
        return ngettext("about %(count)d minute left", "about %(count)d minutes left", minutes) % {"count": minutes}
    return _("about %(count)d hours left") % {"count": round(minutes / 60)}
