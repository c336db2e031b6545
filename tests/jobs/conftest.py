import pytest

from lipweb.jobs import control
from lipweb.jobs.kinds import JobKind, Part, Stage, job_kinds


@pytest.fixture
def start(db, monkeypatch):
    """`start(run, "abc")` queues a job with a part for each letter, and any further stages."""

    def start_job(run, keys="abc", *later, scope="test", name="test", **options):
        first = Stage("Working", run, lambda job: [Part(key, f"file {key}") for key in keys], **options)
        monkeypatch.setitem(job_kinds(), name, JobKind(name, "Test", (first, *later)))
        return control.start(job_kinds()[name], scope=scope, subject="Letters", method="plain")

    return start_job
