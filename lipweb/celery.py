"""The Celery application. Its messages carry only a job's id: the job's rows are the truth."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from celery import Celery
from django.conf import settings

from lipweb.core.locks import lock

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lipweb.settings")

EMBEDDED_BROKER: Path | None = None if settings.REDIS_URL else settings.DATA_DIR / "broker.sqlite3"
POLLING_INTERVAL_S = 0.2  # how long an idle worker may take to notice a job
BUSY_TIMEOUT_S = 30
REDIS_TIMEOUT_S = 5  # a Redis that has hung must not hang the page that starts a job

app = Celery("lipweb")
app.conf.update(
    broker_url=settings.REDIS_URL or f"sqla+sqlite:///{EMBEDDED_BROKER}",
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_default_queue="lipweb",
    task_ignore_result=True,
    task_publish_retry=False,  # the sweep sends again
    # Together these keep a busy worker from holding a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)

if EMBEDDED_BROKER:
    from kombu.transport.sqlalchemy import Transport

    Transport.polling_interval = POLLING_INTERVAL_S  # the transport option of this name would reach SQLAlchemy
    app.conf.broker_transport_options = {"connect_args": {"timeout": BUSY_TIMEOUT_S}}
else:
    app.conf.broker_transport_options = {"socket_connect_timeout": REDIS_TIMEOUT_S, "socket_timeout": REDIS_TIMEOUT_S}


@app.task(name="lipweb.work_on")
def work_on(job_id: int) -> None:
    from lipweb.jobs import running

    running.work_on(job_id)


def tidy_broker() -> None:
    """Create the embedded broker's tables, which workers starting together would race to do, and drop old messages."""
    if not EMBEDDED_BROKER:
        return
    with lock("broker"):
        with app.connection_for_write() as connection:
            connection.default_channel.queue_declare(app.conf.task_default_queue)
        with closing(sqlite3.connect(EMBEDDED_BROKER, timeout=BUSY_TIMEOUT_S, isolation_level=None)) as database:
            database.execute("PRAGMA journal_mode=WAL")
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
