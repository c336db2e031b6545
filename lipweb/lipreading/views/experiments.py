from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from analysis.errors import InputError
from lipweb.accounts.access import UserRequest, admin_required
from lipweb.core.forms import posted
from lipweb.dashboards.responses import csv_download
from lipweb.lipreading import experiments
from lipweb.lipreading.forms import ExperimentForm
from lipweb.lipreading.models import Experiment
from lipweb.lipreading.results import written
from lipweb.lipreading.sources import sources


@admin_required
def index(request: UserRequest) -> HttpResponse:
    form = ExperimentForm(posted(request))
    if form.is_valid():
        name, shows, count = (form.cleaned_data[field] for field in ("name", "show", "count"))
        try:
            return redirect(experiments.create(name, form.setup, form.chosen_source, list(dict.fromkeys(shows)), count))
        except InputError as error:
            form.add_error("source", str(error))
    listed = Experiment.objects.defer("items", "looks").annotate(people=Count("runs")).order_by("-created_at")
    return render(request, "lipreading/experiments.html", {"form": form, "experiments": listed})


@admin_required
def dashboard(request: UserRequest, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=experiment_id)
    if (action := request.POST.get("action")) == "delete":
        experiment.delete()
        return redirect("lipreading:experiments")
    if action in ("open", "close"):
        Experiment.objects.filter(pk=experiment.pk).update(is_open=action == "open")
        return redirect(experiment)
    labels = [written(label, experiment.kind) for label in sorted(experiment.looks)]
    context = {
        "experiment": experiment,
        "source": sources().get(experiment.source),
        "joined": experiment.runs.count(),
        "finished": experiment.runs.filter(questions__position=len(experiment.items) - 1)
        .exclude(ended_at=None)
        .count(),
        "chance": 1 / len(labels),
        "data": {"labels": labels, "views": experiments.results(experiment)},
    }
    return render(request, "lipreading/experiment.html", context)


@never_cache
@admin_required
def answers(request: UserRequest, experiment_id: int) -> HttpResponse:
    experiment = get_object_or_404(Experiment, pk=experiment_id)
    return csv_download(f"experiment-{experiment.pk}.csv", experiments.CSV_HEADER, experiments.csv_rows(experiment))


@require_POST
def join(request: UserRequest, experiment_id: int) -> HttpResponse:
    return redirect(experiments.join(get_object_or_404(Experiment, pk=experiment_id, is_open=True), request.user))
