"""Fills a new report from the record. It states what was measured, and leaves clinical judgement to the therapist."""

from datetime import date
from typing import Any

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from lipweb.assignments import work
from lipweb.caseload.models import Patient
from lipweb.goals.models import Goal
from lipweb.reports.models import Report
from lipweb.review import effort, figures
from lipweb.review.figures import Rate, VowelHistory
from lipweb.review.models import Note
from lipweb.targets import versions

NOTES_QUOTED = 10


def draft(report: Report) -> Report:
    """Charts go back to the baseline, since progress is judged from there. Totals are those of the period."""
    patient, first, last = report.patient, report.first_day, report.last_day
    histories = figures.vowel_histories(patient, versions.current(patient), until=last)
    histories = [history for history in histories if history.days[-1]["day"] >= first]
    weeks, goals = effort.weeks(patient, first, last), list(patient.goals.filter(dropped_at=None))
    totals = effort.totals(weeks)
    overruled = figures.charted_trials(patient, last).filter(session__day__gte=first).exclude(ruling="").count()
    report.figures = {
        "totals": totals,
        "weeks": weeks,
        "goals": [_goal(goal) for goal in goals],
        "vowels": [_vowel(patient, history) for history in histories],
    }
    report.subjective = _subjective(patient, first, last)
    report.objective = "\n".join([_effort(totals, overruled), *map(_accuracy, histories)])
    report.assessment = "\n".join([*_warnings(patient), *map(_goal_words, goals), *map(_change, histories)])
    report.plan = _plan(patient)
    return report


def _day(day: date) -> str:
    return date_format(day, "j M Y")


def _goal(goal: Goal) -> dict[str, Any]:
    due = _("Due %s") % _day(goal.due_on)
    return {"text": str(goal), "status": str(goal.status.label), "when": _day(goal.met_on) if goal.met_on else due}


def _vowel(patient: Patient, history: VowelHistory) -> dict[str, Any]:
    return {"ipa": history.ipa, "example": history.example, "charts": figures.time_charts(patient, history)}


def _subjective(patient: Patient, first: date, last: date) -> str:
    notes = Note.objects.filter(session__user_id=patient.pk, session__day__range=(first, last))
    latest = list(notes.select_related("session").reverse()[:NOTES_QUOTED])
    return "\n".join(f"{_day(note.session.day)}: {note.text}" for note in reversed(latest))


def _effort(totals: dict[str, Any], overruled: int) -> str:
    if not totals["trials"]:
        return _("No practice in this period.")
    words = _(
        "Days practised: %(days)d. Minutes: %(minutes)d. Trials: %(trials)d, of which %(share).0f%% were not "
        "measurable and %(overruled)d overruled."
    )
    return words % {**totals, "share": 100 * totals["unmeasured"], "overruled": overruled}


def _accuracy(history: VowelHistory) -> str:
    rates = (
        (_("at baseline"), history.baseline),
        (_("on the latest probe"), history.latest_probe),
        (_("in recent practice"), history.practice),
    )
    parts = "; ".join(f"{_rate(rate)} {when}" for when, rate in rates if rate.scored) or _("no scored trials")
    words = _("/%(ipa)s/ shape matched: %(parts)s.") % {"ipa": history.ipa, "parts": parts}
    if history.changes:
        caution = _("Its target changed on %s, so accuracy before and after is not comparable.")
        return f"{words} {caution % ', '.join(map(_day, history.changes))}"
    return words


def _rate(rate: Rate) -> str:
    low, high = rate.interval
    return f"{rate.share:.0%} ({rate.hits}/{rate.scored}, {_('95% interval')} {100 * low:.0f}–{high:.0%})"


def _warnings(patient: Patient) -> list[str]:
    fit = patient.fit_checks.last()
    misfit = _("The tracked contour was found not to fit the patient's lips, so these scores cannot be trusted.")
    return [misfit] if fit and not fit.fits else []


def _goal_words(goal: Goal) -> str:
    words = _("Goal for /%(ipa)s/: %(status)s (%(run)d of %(sessions)d sessions in a row).")
    return words % {**vars(goal), "status": goal.status.label.lower()}


def _change(history: VowelHistory) -> str:
    words = {
        "closer": _("/%s/ on the latest probe is closer to the target than day-to-day variation at baseline explains."),
        "further": _("/%s/ on the latest probe is further from the target than variation at baseline explains."),
        "same": _("/%s/ on the latest probe is within the day-to-day variation of the baseline."),
    }
    return words.get(history.change, _("/%s/ has too few probes to tell real change from variation.")) % history.ipa


def _plan(patient: Patient) -> str:
    if patient.is_discharged:
        return _("Discharged.")
    running = [
        one.assignment for one in work.progress_of(patient.assignments.all(), patient.today) if not one.is_finished
    ]
    words = _("Continue %(what)s (%(kind)s). Trials a day: %(trials)d. Days a week: %(days)d.")
    return "\n".join(
        words
        % {
            "what": one,
            "kind": (one.get_probe_display() or one.get_level_display()).lower(),
            "trials": one.trials,
            "days": one.days_per_week,
        }
        for one in running
    )
