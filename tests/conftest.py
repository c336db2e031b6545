"""Fixtures for all tests: the cast of users, outside data, and real servers."""

import os
import shutil
from pathlib import Path

import pytest
from django.test import Client

from tests.server import PASSWORD, ROOT, Site

# Sync Playwright leaves an event loop running in the main thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
# At their usual low priority, workers would starve beside the tests of another process.
os.environ["LIPWEB_WORKER_NICENESS"] = "1"


def pytest_collection_modifyitems(items):
    """Browser tests go last, since async tests cannot start while Playwright's loop runs."""
    items.sort(key=lambda item: item.path.is_relative_to(ROOT / "tests/browser"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))


def _fail_skip_in_ci(report):
    if report.skipped and os.environ.get("CI") == "true" and not hasattr(report, "wasxfail"):
        report.outcome = "failed"
        report.longrepr = f"No test may skip in CI. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def shared():
    """The folder of real recordings and labels that lies beside the project: `shared / "data/grid"`."""
    folder = Path(os.environ.get("LIPWEB_SHARED_DIR", ROOT.parent / "shared"))
    if not (folder / "data").is_dir():
        pytest.skip("needs the recordings in ../shared/data")
    return folder


@pytest.fixture(autouse=True)
def data_dir(settings, tmp_path_factory):
    """An empty data folder for each test."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")
    return settings.DATA_DIR


@pytest.fixture
def make_user(db, django_user_model):
    return lambda username, role="learner": django_user_model.objects.create_user(username, PASSWORD, role=role)


@pytest.fixture
def learner(make_user):
    return make_user("learner")


@pytest.fixture
def stranger(make_user):
    """Another learner, who must see nothing of the first."""
    return make_user("stranger")


@pytest.fixture
def therapist(make_user):
    return make_user("therapist", "therapist")


@pytest.fixture
def admin(make_user):
    return make_user("admin", "admin")


@pytest.fixture
def client_for():
    """`client_for(learner).get(...)`"""

    def log_in(user):
        client = Client()
        client.force_login(user)
        return client

    return log_in


@pytest.fixture
def socket_headers(client_for, settings):
    """The headers with which a user's browser opens a socket. Call it outside async code."""

    def headers(user):
        cookie = client_for(user).cookies[settings.SESSION_COOKIE_NAME]
        pairs = {"host": "localhost", "origin": "http://localhost", "cookie": f"{cookie.key}={cookie.value}"}
        return [(name.encode(), value.encode()) for name, value in pairs.items()]

    return headers


@pytest.fixture
def run_jobs(db):
    """`run_jobs()` does all queued work in this process, as a worker would."""
    from lipweb.jobs import running
    from lipweb.jobs.models import UNFINISHED, Job

    def run():
        while job := Job.objects.filter(state__in=UNFINISHED).last():
            running.work_on(job.pk)

    return run


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    """A data folder to copy, since migrating an empty database takes most of a first start."""
    template = Site(tmp_path_factory.mktemp("migrated"))
    template.run("migrate", "--skip-checks")
    (template.data_dir / "secret-key").unlink()
    return template.data_dir


@pytest.fixture(scope="session")
def site(tmp_path_factory, migrated_data):
    """One running `lipweb serve` for the whole run, with the accounts learner, stranger, therapist and admin."""
    watched = {"PYTHONPATH": str(ROOT / "tests/offline"), "LIPWEB_MAX_LEARNERS": "100"}
    with Site(tmp_path_factory.mktemp("site"), **watched) as running:
        shutil.copytree(migrated_data, running.data_dir)
        running.start()
        running.add_users(learner="learner", stranger="learner", therapist="therapist", admin="admin")
        yield running
        assert not (running.folder / "other-hosts").exists(), (running.folder / "other-hosts").read_text()


@pytest.fixture
def new_site(tmp_path, migrated_data):
    """An installation of the test's own, not yet started."""
    with Site(tmp_path / "site") as fresh:
        shutil.copytree(migrated_data, fresh.data_dir)
        yield fresh
