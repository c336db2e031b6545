"""Times the therapist's pages with 100 patients of 10,000 trials each, and counts their queries.

    python -m benchmarks.caseload_pages [--patients N] [--trials N]

One synthetic patient is simulated over eight weeks, and copied. Pages are fetched from a running server.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from tests.server import ROOT, Site

BUDGET_MS = 300
FETCHES = 9
TRIALS_PER_DAILY_SESSION = 925  # what one more practice session a day adds over the eight weeks
TABS = ("", "charts/", "sessions/", "assignments/", "goals/", "targets/", "manage/")


def fill(patients: int, trials: int) -> None:
    """Runs inside the site. Prints the pages, and each one's queries with one patient and with all."""
    from django.db import transaction

    from lipweb.accounts.models import User
    from lipweb.demo import caseload
    from lipweb.practice.models import Trial

    therapist = User.objects.create_user("therapist", role="therapist")
    with transaction.atomic():
        sessions_a_day = -(-trials // TRIALS_PER_DAILY_SESSION)
        first = caseload.tell(caseload.STORIES[0], User.objects.create_user("p0"), therapist, sessions_a_day)
    paths = ["/patients/", *(f"/patients/{first.pk}/{tab}" for tab in TABS)]
    few = _queries(therapist, paths)
    with transaction.atomic():
        for number in range(1, patients):
            _copy_patient(first, User.objects.create_user(f"p{number}"))
        _copy_trials(first.pk)
    queries = dict(zip(paths, zip(few, _queries(therapist, paths), strict=True), strict=True))
    print(json.dumps({"trials": Trial.objects.count(), "queries": queries}))


def _copy_patient(first: Any, user: Any) -> None:
    from lipweb.assignments.models import AssignedSession
    from lipweb.caseload.models import Patient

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
    from django.db import connection

    from lipweb.practice.models import Trial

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


def _queries(therapist: Any, paths: list[str]) -> list[int]:
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, counts = Client(headers={"host": "localhost"}), []
    client.force_login(therapist)
    for path in paths:
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path).status_code == 200
        counts.append(len(queries))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patients", type=int, default=100)
    parser.add_argument("--trials", type=int, default=10_000, help="at least this many for each patient")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), PYTHONPATH=str(ROOT)) as site:
        site.run("migrate")
        made = json.loads(
            site.python(f"import benchmarks.caseload_pages as b; b.fill({options.patients}, {options.trials})")
        )
        site.start()
        cookie, server = site.session_cookie("therapist"), site.processes()[0]
        print(f"{options.patients} synthetic patients, {made['trials']:,} trials")
        print(f"{'page':28}{'first ms':>9}{'median ms':>11}{'CPU ms':>8}{'of budget':>11}  queries: 1 patient, all")
        for path, (few, many) in made["queries"].items():
            first_ms, cpu_s = _fetch_ms(site, path, cookie), sum(server.cpu_times()[:2])
            median_ms = statistics.median(_fetch_ms(site, path, cookie) for _ in range(FETCHES))
            cpu_ms = 1000 * (sum(server.cpu_times()[:2]) - cpu_s) / FETCHES
            print(f"{path:28}{first_ms:9.0f}{median_ms:11.0f}{cpu_ms:8.0f}{median_ms / BUDGET_MS:11.2f}  {few}, {many}")


def _fetch_ms(site: Site, path: str, cookie: str) -> float:
    start_s = time.perf_counter()
    assert site.get(path, Cookie=cookie).status == 200
    return 1000 * (time.perf_counter() - start_s)


if __name__ == "__main__":
    main()
