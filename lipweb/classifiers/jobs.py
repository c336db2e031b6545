from django.utils.translation import gettext_lazy as _

from lipweb.classifiers import labelling, training
from lipweb.classifiers.models import Run
from lipweb.jobs.kinds import JobKind, Stage
from lipweb.jobs.models import Job


def _run_page(job: Job) -> str:
    run = Run.objects.filter(pk=job.params["run"]).first()
    return run.get_absolute_url() if run else ""


TRAIN = JobKind(
    training.KIND,
    _("Train and test a classifier"),
    (
        Stage(_("Looking at each vowel"), training.observe, training.plan_observing),
        Stage(_("Training and testing"), training.train, training.plan_training),
    ),
    url=_run_page,
    named_by="classifier",
)
LABEL = JobKind(
    labelling.KIND, _("Label recordings"), (Stage(_("Labelling"), labelling.run, labelling.plan),), url=_run_page
)
JOB_KINDS = (TRAIN, LABEL)
