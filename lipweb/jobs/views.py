from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from lipweb.accounts.access import admin_required
from lipweb.jobs import control
from lipweb.jobs.models import Job, State
from lipweb.jobs.progress import progress_of

ROWS_PER_PAGE = 25


@admin_required
def index(request: HttpRequest) -> HttpResponse:
    page = Paginator(Job.objects.all(), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "jobs/index.html", {"page": page})


@admin_required
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    failures = job.pieces.filter(state=State.FAILED).order_by("pk")
    page = Paginator(failures, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "jobs/job.html", {"job": job, "page": page})


@admin_required
def status(request: HttpRequest, pk: int) -> HttpResponse:
    job = Job.objects.filter(pk=pk).first()
    if job is None:  # deleted with what it worked on
        return JsonResponse({"finished": True, "html": ""})
    progress = progress_of(job)
    html = render_to_string("jobs/status.html", {"job": job, "progress": progress})
    return JsonResponse({"finished": not job.is_unfinished, "html": html, "fraction": progress.fraction})


@admin_required
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    control.cancel(pk)
    return redirect("jobs:job", pk)


@admin_required
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    control.retry(pk)
    return redirect("jobs:job", pk)
