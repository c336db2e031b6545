"""The tokens behind one cell of a confusion matrix: their mouths, and their point clouds."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _

from analysis.classifying.samples import CROP_MM_PER_PX, CROP_PX, TASKS, cloud_at
from lipweb.classifiers import observations
from lipweb.classifiers.access import get_run
from lipweb.classifiers.models import Prediction, Run
from lipweb.dashboards.responses import choice_in, for_scripts

TOKENS_PER_PAGE = 24
ENLARGED = 4  # times the crop that classifiers see


def cell(request: HttpRequest, corpus_id: int, run_id: int) -> HttpResponse:
    run = get_run(request, corpus_id, run_id)
    result = get_object_or_404(run.results, task=choice_in(request, "task", [*TASKS]))
    labels = {name: choice_in(request, name, result.report["classes"]) for name in ("true", "predicted")}
    found = result.predictions.filter(**labels).select_related("recording__speaker").order_by("recording__path", "pk")
    page = Paginator(found, TOKENS_PER_PAGE).get_page(request.GET.get("page"))
    size = [side * ENLARGED for side in CROP_PX]
    context = {"corpus": run.corpus, "run": run, "result": result, "page": page, "size": size, **labels}
    return render(request, "classifiers/tokens.html", context)


@for_scripts
def picture(request: HttpRequest, corpus_id: int, run_id: int, prediction_id: int) -> HttpResponse:
    from analysis.corpus.views import Window, jpeg
    from analysis.tracking.views import View

    token = _token(get_run(request, corpus_id, run_id), prediction_id)
    if token.time_s is None:
        raise Http404
    view = View(*token.view)
    window = Window(view._replace(step=view.step * CROP_MM_PER_PX / ENLARGED), *(side * ENLARGED for side in CROP_PX))
    with token.recording.open_media() as media:
        return HttpResponse(jpeg(window.pixels(media.picture_at(token.time_s))), "image/jpeg")


@for_scripts
def cloud(request: HttpRequest, corpus_id: int, run_id: int, prediction_id: int) -> HttpResponse:
    token = _token(get_run(request, corpus_id, run_id), prediction_id)
    arrays = observations.latest(token.recording)
    if not (found := arrays and cloud_at(arrays, token.time_s)):
        note = _("This token has no cloud, or its recording has changed since the run.")
        return JsonResponse({"points": [], "note": note})
    points, is_real = found
    note = _("Measured depth.") if is_real else _("Depth is MediaPipe's estimate, not a measurement.")
    return JsonResponse({"points": points.astype(float).round(2).tolist(), "note": note})


def _token(run: Run, prediction_id: int) -> Prediction:
    return get_object_or_404(Prediction.objects.select_related("recording__corpus"), result__run=run, pk=prediction_id)
