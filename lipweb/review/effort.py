"""How much a patient has practised. It reads sessions' own counts, and no trials."""

from datetime import date, timedelta
from typing import Any

from django.db.models import QuerySet, Sum

from lipweb.accounts.days import week_start
from lipweb.caseload.models import Patient
from lipweb.practice.models import Session


def sessions_of(patient: Patient) -> QuerySet[Session]:
    return Session.objects.filter(user_id=patient.pk, trial_count__gt=0)


def weeks(patient: Patient, first: date, last: date) -> list[dict[str, Any]]:
    """Every week of the period, empty ones too, with all of the patient's sessions."""
    mondays = (week_start(first) + timedelta(weeks=n) for n in range((last - week_start(first)).days // 7 + 1))
    found: dict[date, Any] = {day: {"week": day, "days": 0, "trials": 0, "scored": 0, "seconds": 0} for day in mondays}
    by_day = sessions_of(patient).filter(day__range=(first, last)).values("day")
    for row in by_day.annotate(trials_n=Sum("trial_count"), scored=Sum("scored_count"), seconds=Sum("practised_s")):
        week = found[week_start(row["day"])]
        week["days"] += 1
        week["trials"] += row["trials_n"]
        week["scored"] += row["scored"]
        week["seconds"] += row["seconds"]
    return list(found.values())


def totals(by_week: list[dict[str, Any]]) -> dict[str, Any]:
    days, trials, scored, seconds = (sum(w[name] for w in by_week) for name in ("days", "trials", "scored", "seconds"))
    unmeasured = 1 - scored / trials if trials else None
    return {"days": days, "trials": trials, "minutes": round(seconds / 60), "unmeasured": unmeasured}
