import errno
from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.errors import InputError
from lipweb.accounts.models import User
from lipweb.jobs import control, leases, running
from lipweb.jobs import work as work_module
from lipweb.jobs.kinds import Stage
from lipweb.jobs.models import Job, Piece
from lipweb.jobs.progress import progress_of


def add_user(work):
    """Work that cannot be done twice unnoticed."""
    with work.saving():
        User.objects.create(username=work.key)


def done():
    return "".join(User.objects.filter(role="learner").order_by("username").values_list("username", flat=True))


def state(job):
    return Job.objects.get(pk=job.pk).state


def expire_leases():
    Piece.objects.exclude(leased_until=None).update(leased_until=timezone.now() - timedelta(seconds=1))
    leases.sweep()


def test_later_stage_sees_all_results(start, run_jobs):
    def join(work):
        User.objects.create(username="".join(piece.result for piece in work.job.pieces.filter(stage=0).order_by("pk")))

    job = start(lambda work: setattr(work, "result", work.key.upper()), "abc", Stage("Joining", join))
    run_jobs()
    assert (state(job), done()) == ("done", "ABC")


def test_job_with_nothing_to_do_is_done(start, run_jobs):
    job = start(add_user, "")
    run_jobs()
    assert state(job) == "done"


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("Bad file."), "Bad file."), (OSError(errno.ENOSPC, ""), "disk is full"), (KeyError(), "KeyError")],
)
def test_piece_fails_alone_and_retry_does_only_that(start, run_jobs, error, message):
    faults, told = {"b": error}, []

    def run(work):
        with work.saving():
            User.objects.create(username=work.key)
            if work.key in faults:
                raise faults.pop(work.key)

    job = start(run, on_failure=lambda *failure: told.append(failure))
    run_jobs()
    assert (state(job), done()) == ("done", "ac")
    [(key, text)] = told
    assert key == "b" and message in text

    control.retry(job.pk)
    run_jobs()
    assert (done(), job.pieces.filter(state="failed").count()) == ("abc", 0)


def test_failure_of_a_whole_stage_ends_the_job(start, run_jobs):
    job = start(add_user, "a", Stage("Dividing", lambda work: 1 / 0), Stage("Never", add_user))
    run_jobs()
    assert (state(job), User.objects.count()) == ("failed", 1)


def test_failed_plan_is_reported(start, run_jobs, client_for, admin):
    def plan(job):
        raise InputError("Mark some frames first.")

    job = start(add_user, "", Stage("Planning", add_user, plan))
    run_jobs()
    assert state(job) == "failed"
    assert "Mark some frames first." in client_for(admin).get(job.get_absolute_url()).text


def test_worker_that_outlived_its_lease_saves_nothing(start, run_jobs):
    job = start(add_user, "a")
    slow = running.claim(job.pk)
    expire_leases()
    running.run(slow)
    assert done() == ""
    run_jobs()
    assert (done(), job.pieces.get().state) == ("a", "done")


def test_live_worker_keeps_its_lease(start, monkeypatch):
    monkeypatch.setenv(running.WORKER_NAME_VARIABLE, "first")
    job = start(add_user, "a")
    running.claim(job.pk)
    job.pieces.update(leased_until=timezone.now() - timedelta(hours=8))  # the laptop slept
    leases.renew(["first"])
    leases.sweep()
    assert job.pieces.get().state == "running"
    assert leases.stuck(["first"]) == []
    job.pieces.update(reported_at=timezone.now() - leases.STALL)
    assert leases.stuck(["first"]) == ["first"]


def test_poison_piece_fails_alone(start, run_jobs):
    told = []
    job = start(add_user, on_failure=lambda key, error: told.append(key))
    for _ in range(leases.MAX_CRASHES):
        assert running.claim(job.pk).key == "a"
        expire_leases()
    run_jobs()
    assert (state(job), done(), told) == ("done", "bc", ["a"])


def test_orderly_stops_never_count_against_a_piece(start, run_jobs):
    job = start(add_user)
    for _ in range(leases.MAX_CRASHES):
        leases.release([running.claim(job.pk).worker], crashed=False)
    run_jobs()
    assert done() == "abc"


def test_cancel_stops_a_running_piece_and_retry_goes_on(start, run_jobs, client_for, admin, monkeypatch, data_dir):
    monkeypatch.setattr(work_module, "REPORT_INTERVAL_S", 0)
    client, cancel_at = client_for(admin), {"b"}

    def run(work):
        (work.scratch / "draft").touch()
        if work.key in cancel_at:
            cancel_at.clear()
            client.post(f"/jobs/{work.job.pk}/cancel/")
            work.report(0.5)
            pytest.fail("it went on")
        add_user(work)

    job = start(run)
    run_jobs()
    assert (state(job), done(), list(data_dir.glob("scratch/*"))) == ("cancelled", "a", [])
    client.post(f"/jobs/{job.pk}/retry/")
    run_jobs()
    assert (state(job), done()) == ("done", "abc")


def test_jobs_take_turns_only_within_a_scope(start):
    first, second = start(add_user), start(add_user, name="next")
    elsewhere = start(add_user, scope="other")
    assert running.claim(second.pk) is None
    assert progress_of(second).summary == "Waiting for an earlier job"
    assert running.claim(first.pk) and running.claim(elsewhere.pk)
    control.cancel(first.pk)
    assert running.claim(second.pk)


def test_double_click_queues_one_job(start):
    assert start(add_user) == start(add_user)


def test_sweep_offers_a_lost_message_again(start, django_capture_on_commit_callbacks):
    start(add_user)
    with django_capture_on_commit_callbacks() as sent:
        leases.sweep()
        Job.objects.update(offered_at=timezone.now() - leases.OFFER_LIFE)
        leases.sweep()
        leases.sweep()
    assert len(sent) == 1


def test_time_left(start, client_for, admin):
    job = start(add_user, "abcd")
    running.run(running.claim(job.pk))
    job.pieces.filter(key="a").update(spent_s=40)
    running.claim(job.pk)
    status = client_for(admin).get(f"/jobs/{job.pk}/status/").json()
    assert (status["finished"], status["fraction"]) == (False, 0.25)
    assert "1 of 4 · about 2 minutes left" in status["html"]


def test_only_admins_see_jobs(start, client_for, therapist):
    job = start(add_user)
    for action in ("", "status/", "cancel/", "retry/"):
        assert client_for(therapist).post(f"/jobs/{job.pk}/{action}").status_code == 403
    assert client_for(therapist).get("/jobs/").status_code == 403
