"""Starting runs, one run's report, and runs side by side."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from analysis.classifying.registry import CLASSIFIERS
from lipweb.accounts.access import UserRequest
from lipweb.classifiers import jobs, labelling, training
from lipweb.classifiers.access import get_run
from lipweb.classifiers.forms import LabelForm, RunForm
from lipweb.classifiers.models import Result, Run
from lipweb.core.forms import posted
from lipweb.corpora.access import get_corpus
from lipweb.corpora.jobs import start_job
from lipweb.dashboards.responses import choice_in
from lipweb.jobs.models import State

RUNS_PER_PAGE = 20
MOST_COMPARED = 8  # as many as there are colours
MOST_LABELLINGS = 5
SHADES = 5  # of the confusion matrix; see classifiers.css
TASK_TITLES = {"vowel": _("Vowels"), "viseme": _("Visemes")}


def index(request: UserRequest, corpus_id: int) -> HttpResponse:
    corpus = get_corpus(request, corpus_id)
    form, has_tokens = RunForm(posted(request), corpus), training.readable(corpus).filter(token_count__gt=0).exists()
    if has_tokens and form.is_valid():
        for design in form.designs:
            training.start(corpus, design, request.user)
        return redirect("classifiers:index", corpus.pk)
    runs = corpus.classifier_runs.select_related("job").prefetch_related(
        Prefetch("results", Result.objects.defer("report"))
    )
    page = Paginator(runs, RUNS_PER_PAGE).get_page(request.GET.get("page"))
    rows = [(one, {result.task: result.summary for result in one.results.all()}) for one in page]
    context = {"corpus": corpus, "form": form, "has_tokens": has_tokens, "page": page, "rows": rows}
    return render(request, "classifiers/index.html", context)


def run(request: UserRequest, corpus_id: int, run_id: int) -> HttpResponse:
    found, task = get_run(request, corpus_id, run_id), choice_in(request, "task", [*TASK_TITLES])
    form = LabelForm(posted(request), found.corpus)
    if found.has_model and form.is_valid():
        start_job(jobs.LABEL, form.cleaned_data["corpus"], request.user, run=found.pk, mode=form.cleaned_data["mode"])
        return redirect(f"{found.get_absolute_url()}?task={task}#model")
    report = found.results.filter(task=task).values_list("report", flat=True).first()
    labellings = labelling.jobs_of(found)[:MOST_LABELLINGS]
    context = {
        **_tasks(task),
        **(_report(report) if report else {"failures": _failures(found)}),
        "corpus": found.corpus,
        "run": found,
        "title": CLASSIFIERS[found.design.classifier].title,
        "form": form,
        "labellings": [(job, job.pieces.filter(state=State.DONE).count()) for job in labellings],
    }
    return render(request, "classifiers/run.html", context)


def compare(request: HttpRequest, corpus_id: int) -> HttpResponse:
    corpus, task = get_corpus(request, corpus_id), choice_in(request, "task", [*TASK_TITLES])
    keys = [int(key) for key in request.GET.getlist("run") if key.isascii() and key.isdigit() and len(key) < 10]
    chosen = Result.objects.filter(run__corpus=corpus, run__in=keys[:RUNS_PER_PAGE], task=task).select_related("run")
    results = list(chosen.order_by("run")[:MOST_COMPARED])
    recalls = [{row["class"]: row for row in result.report["per_class"]} for result in results]
    figures = [
        {"name": f"{result.run} (#{result.run_id})"}
        | {key: result.report[key] for key in ("split", "curve", "balanced_accuracy", "balanced_accuracy_interval")}
        for result in results
    ]
    context = {
        **_tasks(task),
        "corpus": corpus,
        "results": results,
        "is_cut_short": chosen.count() > len(results),
        "splits_differ": len({(result.report["split"], result.run.design.seed) for result in results}) > 1,
        "classes": [(name, [own.get(name) for own in recalls]) for name in sorted(set().union(*recalls))],
        "figures": figures,
    }
    return render(request, "classifiers/compare.html", context)


@require_POST
def delete(request: HttpRequest, corpus_id: int, run_id: int) -> HttpResponse:
    training.delete(get_run(request, corpus_id, run_id))
    return redirect("classifiers:index", corpus_id)


def _tasks(task: str) -> dict[str, Any]:
    return {"task": task, "tasks": TASK_TITLES, "task_title": TASK_TITLES[task]}


def _report(report: dict[str, Any]) -> dict[str, Any]:
    classes, folds = report["classes"], report["folds"]
    matrix = [
        (
            true,
            [(said, count, -(-SHADES * count // max(sum(row), 1))) for said, count in zip(classes, row, strict=True)],
        )
        for true, row in zip(classes, report["confusion"], strict=True)
    ]
    return {
        "report": report,
        "matrix": matrix,
        "untrained": sorted({name for fold in folds for name in fold["untrained"]}),
        "figures": {"split": report["split"], "curve": report["curve"], "history": folds[0]["history"]},
    }


def _failures(run: Run) -> list[str]:
    failed = run.job.pieces.filter(state=State.FAILED).order_by("-stage") if run.job else None
    return list(dict.fromkeys(failed.values_list("error", flat=True)[:3])) if failed is not None else []
