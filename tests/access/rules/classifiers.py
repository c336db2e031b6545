from analysis.evaluating.designs import Design
from lipweb.classifiers import jobs, training
from lipweb.corpora.jobs import start_job
from tests.access.cast import ADMIN
from tests.access.rules import corpora

NAMES = "index compare run delete scores_csv tokens_csv model textgrids tokens picture cloud targets withdraw"
RULES = {f"classifiers:{name}": ADMIN for name in NAMES.split()}


def arguments(cast):
    found = corpora.arguments(cast)
    add, clips, corpus, settle = map(cast.request.getfixturevalue, ("add", "clips", "corpus", "settle"))
    add({"ana/b.mp4": clips[1], "ana/b.TextGrid": clips[2]})
    run = training.start(corpus, Design("gaussian"))
    job = start_job(jobs.LABEL, corpus, run=run.pk, mode="keep_times")
    settle()
    return {
        **found,
        "run_id": run.pk,
        "job_id": job.pk,
        "prediction_id": run.results.first().predictions.first().pk,
        "published_id": corpus.published_targets.create(name="Lab", speakers=[], groups=[]).pk,
    }
