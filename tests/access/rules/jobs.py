from lipweb.corpora import jobs
from tests.access.cast import ADMIN

RULES = {f"jobs:{name}": ADMIN for name in ("index", "job", "status", "cancel", "retry")}


def arguments(cast):
    return {"pk": jobs.start_job(jobs.CHECK, cast.request.getfixturevalue("corpus")).pk}
