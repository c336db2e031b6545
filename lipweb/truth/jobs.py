from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from lipweb.corpora.subjects import corpus_id_of
from lipweb.jobs.kinds import JobKind, Stage
from lipweb.jobs.models import Job
from lipweb.truth import evaluating, importing, sampling
from lipweb.truth.models import Evaluation


def _truth_page(job: Job) -> str:
    return reverse("truth:index", args=[corpus_id_of(job)])


def _report_page(job: Job) -> str:
    evaluation = Evaluation.objects.filter(job=job).defer("table").first()
    return evaluation.get_absolute_url() if evaluation else reverse("truth:evaluations", args=[corpus_id_of(job)])


SAMPLE = JobKind(
    "sample", _("Choose frames to mark"), (Stage(_("Choosing"), sampling.run, sampling.plan),), url=_truth_page
)
IMPORT = JobKind(
    "import_truth", _("Import ground truth"), (Stage(_("Reading"), importing.run, importing.plan),), url=_truth_page
)
EVALUATE = JobKind(
    "evaluate",
    _("Evaluate methods"),
    (
        Stage(_("Fitting"), evaluating.fit, evaluating.plan_fits),
        Stage(_("Measuring"), evaluating.compare, evaluating.plan),
        Stage(_("Comparing"), evaluating.finish),
    ),
    url=_report_page,
)
JOB_KINDS = (SAMPLE, IMPORT, EVALUATE)
