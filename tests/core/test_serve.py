import gzip
import re
import signal
import stat

import psutil
import pytest
from django.core.management import call_command

from tests.server import wait_until


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_stopping_the_server_stops_its_workers(new_site, stop):
    new_site.start()
    workers = wait_until(lambda: new_site.processes()[1:])
    wait_until(lambda: workers[0].nice() > psutil.Process().nice())
    new_site.process.send_signal(stop)
    assert new_site.process.wait(30) == (-stop if stop == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(is_alive, workers)))
    assert "Traceback" not in new_site.log


def test_busy_port_is_explained(site):
    result = site.run("serve", "--port", site.port, check=False)
    assert (result.returncode, "is in use" in result.stderr, "Traceback" in result.stderr) == (1, True, False)


def test_data_is_private(site):
    assert stat.S_IMODE(site.data_dir.stat().st_mode) == 0o700
    assert stat.S_IMODE((site.data_dir / "secret-key").stat().st_mode) == 0o600


def test_errors_show_no_debug_page(site):
    assert b"There is no such page" in site.get("/nowhere/").body
    assert b"LIPWEB_HOSTS" in site.get("/login/", Host="example.org").body


def test_plotly_is_served_small_and_cached(site):
    url = re.search(r'name="plotly-url" content="(.*?)"', site.get("/login/").body.decode())[1]
    response = site.get(url, Accept_Encoding="gzip")
    assert len(response.body) < 2_000_000
    assert b"plotly.js" in gzip.decompress(response.body)[:100]
    assert "immutable" in response.headers["Cache-Control"]


def test_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
