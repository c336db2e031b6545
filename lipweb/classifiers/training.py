"""The job behind a run: observe the recordings, then test each task and train the model side by side."""

from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from analysis.classifying.samples import MOMENTS, TASKS, Clip, Task
from analysis.corpus.records import Speaker
from analysis.errors import InputError
from analysis.evaluating.designs import Design
from lipweb.accounts.models import User
from lipweb.classifiers import observations
from lipweb.classifiers.models import Prediction, Result, Run
from lipweb.corpora import methods
from lipweb.corpora.jobs import start_job
from lipweb.corpora.models import Corpus, Recording
from lipweb.corpora.subjects import recording_of, recording_parts
from lipweb.jobs import control
from lipweb.jobs.kinds import Part, job_kinds
from lipweb.jobs.models import Job
from lipweb.jobs.work import Work

if TYPE_CHECKING:
    from analysis.evaluating import experiments

KIND, MODEL = "train_classifier", "model"
SUMMED_UP = ("split", "tokens", "accuracy", "balanced_accuracy")


@transaction.atomic
def start(corpus: Corpus, design: Design, user: User | None = None) -> Run:
    run = Run.objects.create(corpus=corpus, design_json=asdict(design), method=corpus.method)
    run.job = start_job(job_kinds()[KIND], corpus, user, run=run.pk, classifier=design.classifier)
    run.save(update_fields=["job"])
    return run


@transaction.atomic
def delete(run: Run) -> None:
    if run.job_id:
        control.cancel(run.job_id)
    transaction.on_commit(partial(run.model_location.unlink, missing_ok=True))
    run.delete()


def readable(corpus: Corpus) -> QuerySet[Recording]:
    """Point clouds are not opened until they are used."""
    found = corpus.recordings.filter(Q(width__isnull=False) | Q(kind="cloud"))
    return found.select_related("speaker").defer("aligned").order_by("path")


def admitted(corpus: Corpus, design: Design) -> QuerySet[Recording]:
    """The labelled recordings that pass the design's filters."""
    names = design.admitted(Speaker(*row) for row in corpus.speakers.values_list("name", "sex", "age_group"))
    return readable(corpus).filter(token_count__gt=0, speaker__name__in=names)


def run_of(job: Job) -> Run:
    if (run := Run.objects.select_related("corpus").filter(pk=job.params["run"]).first()) is None:
        raise InputError(_("Its run has been deleted."))
    return run


def plan_observing(job: Job) -> list[Part]:
    run = run_of(job)
    recordings = admitted(run.corpus, run.design)
    return recording_parts(one for one in recordings if not observations.location(one, run.method).exists())


def observe(work: Work) -> None:
    observations.ensure(recording_of(work), run_of(work.job).method, work)


def plan_training(job: Job) -> list[Part]:
    tests = run_of(job).design.folds
    return [Part("vowel", _("Vowels"), tests), Part("viseme", _("Visemes"), tests), Part(MODEL, _("The model"), 2)]


def train(work: Work) -> None:
    run = run_of(work.job)
    clips: dict[Clip, int] = {}
    for recording in (recordings := admitted(run.corpus, run.design)):
        work.report(0)
        if clip := observations.stored(recording, run.method):
            clips[clip] = recording.pk
    if task := next((task for task in TASKS if task == work.key), None):
        _test(run, task, clips, len(recordings) - len(clips), work)
    else:
        _train_model(run, [*clips], work)


def _test(run: Run, task: Task, clips: dict[Clip, int], unread: int, work: Work) -> None:
    from analysis.evaluating.experiments import Experiment

    report, predictions = Experiment([*clips], run.design).run(task, work.report)
    with work.saving():
        summary = {name: report[name] for name in SUMMED_UP}
        result = Result(run=run_of(work.job), task=task, summary=summary, report=report | {"unread": unread})
        run.results.filter(task=task).delete()
        result.save()
        Prediction.objects.bulk_create(_row(result, clips[one.sample.clip], one) for one in predictions)


def _row(result: Result, recording_id: int, prediction: "experiments.Prediction") -> Prediction:
    sample, fold, true, predicted = prediction
    return Prediction(
        result=result,
        recording_id=recording_id,
        fold=fold,
        true=true,
        predicted=predicted,
        start_s=sample.token.start_s,
        time_s=float(sample.times_s[MOMENTS // 2]) if sample.has("frames") else None,
        view=sample.view.astype(float).round(4).tolist(),
    )


def _train_model(run: Run, clips: list[Clip], work: Work) -> None:
    from analysis.classifying.classifier import Options
    from analysis.classifying.models import train_model

    model = train_model(
        run.design.classifier,
        [sample for clip in clips for sample in clip.samples],
        language=run.corpus.language,
        method=methods.base_name(run.method),
        options=Options(run.design.seed, run.design.raw),
        on_progress=work.report,
    )
    model.save(draft := work.scratch / "model.npz")
    with work.saving():
        if Run.objects.filter(pk=run.pk).update(has_model=True):
            run.model_location.parent.mkdir(exist_ok=True)
            draft.replace(run.model_location)
