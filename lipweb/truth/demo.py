"""A synthetic corpus comes with its own truth, so its first check is followed by an import and an evaluation."""

from lipweb.accounts.models import User
from lipweb.corpora.jobs import start_job
from lipweb.corpora.models import Corpus
from lipweb.jobs.models import Job
from lipweb.truth.importing import TABLE
from lipweb.truth.jobs import EVALUATE, IMPORT


def evaluate_demo(corpus: Corpus, user: User | None) -> None:
    if corpus.truth_tables and not Job.objects.filter(scope=corpus.scope, kind_name=IMPORT.name).exists():
        start_job(IMPORT, corpus, user, source=TABLE + corpus.truth_tables[0], mask_value=None, for_fitting=False)
        start_job(EVALUATE, corpus, user, methods=["mediapipe", "default"])
