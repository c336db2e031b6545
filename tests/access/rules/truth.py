from lipweb.corpora.jobs import start_job
from lipweb.truth.jobs import EVALUATE
from lipweb.truth.models import Mark
from tests.access.cast import ADMIN
from tests.access.rules import corpora

NAMES = "index download clear mark picture evaluations report summary_csv frames_csv delete_evaluation"
RULES = {f"truth:{name}": ADMIN for name in NAMES.split()}


def arguments(cast):
    found, corpus = corpora.arguments(cast), cast.request.getfixturevalue("corpus")
    recording = corpus.recordings.get()
    mark = recording.marks.create(
        frame=6, time_s=0.24, state=Mark.State.MARKED, a=41, b=23, unit="mm", field_order=recording.field_order
    )
    start_job(EVALUATE, corpus, methods=["mediapipe", "default"])
    cast.request.getfixturevalue("settle")()
    return {**found, "mark_id": mark.pk, "evaluation_id": corpus.evaluations.get().pk}
