"""One Celery worker, as `workers.Workers` starts it."""

import os
import sys
import threading
import warnings

NICENESS = 15  # live practice gets the processor first


def main() -> None:
    os.nice(int(os.environ.get("LIPWEB_WORKER_NICENESS", NICENESS)))
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # Django's checks would import every view

    from celery.exceptions import SecurityWarning
    from celery.signals import worker_ready

    from lipweb.celery import app, tidy_broker

    warnings.simplefilter("ignore", SecurityWarning)  # as root it advises --uid, which lipweb's commands lack
    tidy_broker()
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(pool_cls="solo", concurrency=1, quiet=True, loglevel="WARNING", **alone)
    worker_ready.connect(_announce)
    worker.start()
    sys.exit(worker.exitcode)


def _announce(**_: object) -> None:
    from lipweb.jobs import heartbeats
    from lipweb.jobs.running import WORKER_NAME_VARIABLE

    heartbeats.begin(os.environ[WORKER_NAME_VARIABLE])


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    main()
