"""Fills an installation with a large synthetic caseload. Runs inside `lipweb shell`.

One patient is simulated over eight weeks, and copied.
"""

from typing import Any

from django.db import connection, transaction

from lipweb.accounts.models import User
from lipweb.assignments.models import AssignedSession
from lipweb.caseload.models import Patient
from lipweb.demo import caseload
from lipweb.practice.models import Trial
from lipweb.reports.drafting import draft
from lipweb.reports.models import Report

TRIALS_PER_DAILY_SESSION = 925  # what one more practice session a day adds over the eight weeks


@transaction.atomic
def fill(patients: int, trials: int) -> None:
    """The account "learner" becomes the first patient of "therapist". Each has at least this many trials."""
    learner, therapist = (User.objects.get(username=name) for name in ("learner", "therapist"))
    first = caseload.tell(caseload.STORIES[0], learner, therapist, -(-trials // TRIALS_PER_DAILY_SESSION))
    draft(Report(patient=first, first_day=first.joined_at.date(), last_day=first.today)).save()
    for number in range(1, patients):
        _copy_patient(first, User.objects.create_user(f"p{number}"))
    _copy_trials(first.pk)


def _copy_patient(first: Any, user: Any) -> None:
    def copy(rows: Any, **changes: Any) -> dict[Any, Any]:
        values = {row.pop("id"): row | changes for row in rows.values()}
        return dict(
            zip(values, rows.model.objects.bulk_create(rows.model(**row) for row in values.values()), strict=True)
        )

    Patient.objects.create(user=user, joined_at=first.joined_at)
    for rows in (first.team, first.goals, first.target_versions, first.resting_widths, first.fit_checks):
        copy(rows, patient_id=user.pk)
    copy(first.user.consents, user_id=user.pk)
    assignments, sessions = (
        copy(first.assignments, patient_id=user.pk),
        copy(first.user.practice_sessions, user_id=user.pk),
    )
    links = AssignedSession.objects.filter(assignment__patient=first).values_list("session", "assignment")
    AssignedSession.objects.bulk_create(
        AssignedSession(session=sessions[s], assignment=assignments[a]) for s, a in links
    )


def _copy_trials(first_id: int) -> None:
    """In order of time, so that patients' rows lie mixed on disk as they would in a clinic."""
    columns = [f'"{field.column}"' for field in Trial._meta.fields if field.name not in ("id", "session")]
    with connection.cursor() as cursor:
        cursor.execute("CREATE INDEX by_start ON practice_session (started_at)")
        cursor.execute(
            f"INSERT INTO practice_trial (session_id, {', '.join(columns)}) "
            f"SELECT twin.id, {', '.join(f'trial.{column}' for column in columns)} FROM practice_session own "
            "JOIN practice_session twin ON twin.started_at = own.started_at AND twin.id <> own.id "
            "JOIN practice_trial trial ON trial.session_id = own.id WHERE own.user_id = %s ORDER BY own.started_at",
            [first_id],
        )
        cursor.execute("DROP INDEX by_start")
