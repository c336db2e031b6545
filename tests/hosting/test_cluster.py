"""What docker/compose.yaml runs, without Docker: two web processes and two workers on PostgreSQL and Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml
from websockets.exceptions import ConnectionClosed

from analysis.synthetic import OPEN, REST, SPREAD
from lipweb.accounts.throttle import TRIES_PER_NAME_AND_ADDRESS
from tests.corpora.test_kills import CLIPS, FRAMES, folder  # noqa: F401
from tests.hosting.remote import ADD_PATIENT, RemotePage, next_message, open_socket, send
from tests.practice.test_socket import talker
from tests.server import PASSWORD, ROOT, Site, wait_until
from tests.services import Caddy, PostgreSQL, Redis

SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
PROXIED = {"X_Forwarded_Proto": "https", "X_Forwarded_For": "127.0.0.1"}
CORRECTION = "FROM jobs_piece piece JOIN jobs_job job ON job.id = job_id WHERE kind_name = 'correct'"


def start_web(site):
    own = {"0.0.0.0": "127.0.0.1", "8000": site.port}
    site.launch(*(own.get(word, word) for word in SERVICES["web"]["command"][1:]))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(PostgreSQL()), stack.enter_context(Redis())
        environment = SERVICES["web"]["environment"] | {
            "DATABASE_URL": postgres.url,
            "REDIS_URL": redis.url,
            "LIPWEB_HOSTS": "localhost",
            "LIPWEB_MAX_LEARNERS": "",
            "LIPWEB_DATA_DIR": str(home / "data"),
        }
        one, two, worker = (stack.enter_context(Site(home / name, **environment)) for name in ("1", "2", "worker"))
        for web in (one, two):  # together, so that both find the database empty
            start_web(web)
        for web in (one, two):
            wait_until(web.answers, 120)
        worker.launch(*SERVICES["worker"]["command"][1:], "--workers", 2)
        one.add_users(learner="learner", therapist="therapist")
        cookies = {name: log_in(one, name) for name in ("learner", "therapist")}
        yield SimpleNamespace(postgres=postgres, redis=redis, one=one, two=two, worker=worker, cookies=cookies)


def log_in(site, username):
    response = send(site, "POST", "/login/", {"username": username, "password": PASSWORD}, **PROXIED)
    [cookie] = [line for line in response.headers.get_all("Set-Cookie") if line.startswith("lipweb_session")]
    assert "; Secure" in cookie
    return cookie.partition(";")[0]


def trials(cluster, path):
    rows = f"FROM practice_trial WHERE session_id = '{path.split('/')[-2]}'"
    return cluster.postgres.query(f"SELECT number, outcome {rows} ORDER BY number")


def test_it_is_healthy_and_the_deploy_check_is_clean(cluster):
    wait_until(lambda: cluster.two.get("/healthz/all").status == 200)
    cluster.worker.run(*SERVICES["worker"]["healthcheck"]["test"][2:])
    assert "no issues" in cluster.one.run("check", "--deploy", "--fail-level", "WARNING").stdout
    assert cluster.one.get("/login/").headers["Location"].startswith("https://")


def test_web_processes_share_the_login_throttle(cluster):
    def guess(number):
        web = (cluster.one, cluster.two)[number % 2]
        return send(web, "POST", "/login/", {"username": "guessed", "password": "wrong"}, **PROXIED).body

    with ThreadPoolExecutor(4) as guessers:
        answers = list(guessers.map(guess, range(TRIES_PER_NAME_AND_ADDRESS + 4)))
    assert sum(b"password is wrong" in answer for answer in answers) == TRIES_PER_NAME_AND_ADDRESS


def test_a_job_on_two_workers_outlives_redis_and_a_restore(cluster, folder, tmp_path):  # noqa: F811
    query, data_dir = cluster.postgres.query, cluster.one.data_dir

    def assert_whole():
        wait_until(lambda: query(f"SELECT 1 {CORRECTION} AND job.state = 'done'"), 120)
        assert query("SELECT COUNT(*), SUM(measured_frames) FROM corpora_track") == [(CLIPS, CLIPS * FRAMES)]
        assert len(list(data_dir.glob("corpora/*/tracks/*"))) == CLIPS

    wait_until(lambda: len(list(data_dir.glob("workers/*"))) == 2)
    cluster.one.run("import", folder, "--no-wait")
    wait_until(lambda: query(f"SELECT COUNT(DISTINCT worker) {CORRECTION} AND piece.state = 'running'") == [(2,)])
    cluster.redis.kill()
    workers = cluster.worker.processes()[1:]
    workers[0].kill()
    health = cluster.one.get("/healthz/all")
    assert (health.status, b"broker: failing" in health.body) == (503, True)
    cluster.one.run("backup", tmp_path / "mid-job.zip")
    cluster.redis.start()
    assert_whole()
    assert "Starting another" in cluster.worker.log

    query("UPDATE corpora_corpus SET name = 'changed' RETURNING id")
    cluster.one.run("restore", tmp_path / "mid-job.zip", "--replace")
    assert query("SELECT name FROM corpora_corpus") == [(folder.name,)]
    assert_whole()
    assert cluster.two.get("/", Cookie=cluster.cookies["learner"], **PROXIED).status == 200


async def test_a_therapist_watches_from_another_process_and_practice_outlives_redis(cluster):
    practice, live = cluster.one.python(ADD_PATIENT).split()

    async def watch_until(wanted):
        """On a new socket each time, as the page opens one when its own has dropped."""
        async with open_socket(cluster.two, live, cluster.cookies["therapist"]) as watcher:
            seen = asyncio.create_task(next_message(watcher, wanted))
            while not seen.done():
                await page.show(talker(REST))
            return seen.result()

    async with open_socket(cluster.one, practice, cluster.cookies["learner"]) as link:
        page = await RemotePage(link).open()
        shown = await watch_until(lambda message: (message.get("frame") or {}).get("seen"))
        assert len(shown["frame"]["seen"]["contour"]) == 64
        cluster.redis.kill()
        try:
            assert (await page.attempt(OPEN))["outcome"] == "hit"
            await link.send("pause")
        finally:
            cluster.redis.start()
        told = await watch_until(lambda message: message.get("state"))
    assert [trial["outcome"] for trial in told["state"]["trials"]] == ["hit"]
    assert trials(cluster, practice) == [(0, "hit")]


async def test_caddy_serves_https_and_sockets_and_limits_requests(cluster):
    with Caddy(cluster.two.port) as caddy:
        front = Site(cluster.two.folder)
        front.host, front.port, front.tls = "localhost", caddy.port, caddy.tls
        assert "max-age" in front.get("/login/").headers["Strict-Transport-Security"]
        send(front, "POST", "/login/", {"username": "forger", "password": "wrong"}, X_Forwarded_For="forged")
        assert cluster.postgres.query("SELECT DISTINCT address FROM accounts_loginattempt") == [("127.0.0.1",)]
        async with open_socket(front, "/ws/practice/demo/", cluster.cookies["learner"], caddy.tls) as link:
            assert (await RemotePage(link).open()).state["phase"] == "waiting"
        assert send(front, "PUT", "/healthz", bytes(5 * 2**20)).status == 200
        assert send(front, "PUT", "/join/SECRET/", bytes(32 * 10**6 + 1)).status in (413, 502)  # by Caddy's version
        assert "SECRET" not in caddy.log


async def test_practice_goes_on_in_another_process_when_its_own_is_killed(cluster):
    practice = cluster.one.python(ADD_PATIENT).split()[0]
    async with open_socket(cluster.one, practice, cluster.cookies["learner"]) as link:
        page = await RemotePage(link).open()
        await page.attempt(OPEN)
        await page.until("trial")
        cluster.one.kill()
        with pytest.raises(ConnectionClosed):
            await page.show(talker(OPEN))
    async with open_socket(cluster.two, practice, cluster.cookies["learner"]) as link:
        page = await RemotePage(link).open()
        await page.attempt(SPREAD)
    assert trials(cluster, practice) == [(0, "hit"), (1, "miss")]
